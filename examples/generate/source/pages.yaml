# The pages of the example. A model wrote them for it; the products, towns and events are made up.
# A page without sections was not found. Each section becomes one block. nav marks a page of links.
larch-backup:
  url: https://docs.example.org/larch/backup
  title: Backing up a Larch database
  sections:
    - heading: Online backups
      text: Run larch snapshot with a target folder while the server keeps taking writes. The command links the sealed segment files into that folder and copies only the open one, so a backup of a large database takes seconds.
    - heading: Restoring
      text: Stop the server, move the damaged data folder aside and start again with the restore flag pointing at the snapshot. Larch checks every segment against its checksum before it accepts connections.
    - heading: What not to do
      text: Copying the data folder with cp while the server runs can catch a segment in the middle of compaction. Such a copy opens without complaint and has lost keys.
larch-compaction:
  url: https://docs.example.org/larch/compaction
  title: Segments and compaction in Larch
  sections:
    - heading: Why the disk fills up
      text: Larch never changes a record in place. An update or a delete appends to the open segment, and the old value stays on disk until compaction rewrites the segment that holds it.
    - heading: Reclaiming space
      text: Compaction starts by itself when half of a segment is dead. Lower the setting dead_ratio, or run larch compact, to get the space back sooner. It needs as much free disk as the largest segment.
    - heading: Effect on reads
      text: Reads go on during compaction and may be slower by a third. Snapshots taken before it keep their own links to the old files.
larch-release:
  url: https://blog.example.org/larch-3-released
  title: Larch 3.0 is out, with a new segment format
  sections:
    - heading: The release
      text: Version 3.0 of the Larch database came out on 12 March 2026, after two release candidates. Packages for the usual systems are on the download page.
    - heading: Before you upgrade
      text: The new segment format cannot be read by version 2, so there is no way back except from a backup. The text protocol, deprecated since 2.4, has been removed.
    - heading: Support for version 2
      text: Version 2.9 gets security fixes until the end of March 2027 and nothing after that.
larch-index:
  nav: true
  url: https://docs.example.org/larch/
  title: "Larch database documentation: backup, restore, compaction, releases"
  sections:
    - heading: Contents
      text: Questions go to docs@example.org. Install. First steps. Backup and restore. Compaction and disk space. Release notes. Upgrade guide.
larch-old:
  url: https://docs.example.org/larch/1.0/dump
  title: Dump and restore a Larch database (version 1.0)
queue-compare:
  url: https://blog.example.org/tern-or-plover
  title: Tern or Plover? Two job queues side by side
  sections:
    - heading: Delivery
      text: Tern writes each job to disk before it answers and delivers it at least once. Plover keeps jobs in memory, so a crash loses whatever was waiting, and no job ever runs twice.
    - heading: Throughput
      text: On one small machine we pushed 9,000 jobs a second through Tern and 70,000 through Plover. The gap narrows to a factor of two when Tern may group its writes.
    - heading: Our choice
      text: Use Tern for invoices and anything else that must not vanish. Plover suits thumbnails and cache warming, which can simply be asked for again.
queue-story:
  url: https://forum.example.org/t/a-year-with-tern
  title: A year of running Tern in production
  sections:
    - heading: What went wrong
      text: Our worst night came from one malformed job that crashed each worker in turn and was handed out again every time. We also sent some customers two receipts before we made the handlers safe to repeat.
    - heading: What we would do again
      text: Cap retries at five, park failures in a separate queue and alert on the age of the oldest job, not on the length of the queue. Since then nobody has been woken up.
    - heading: Cost
      text: Three small machines carry the whole load, and upgrades have needed no downtime.
queue-birds:
  url: https://www.example.org/birds/tern-and-plover
  title: Tern or plover? Telling two shore birds apart
  sections:
    - heading: In flight
      text: A tern has a forked tail and long pointed wings, and hovers before it dives for fish. A plover flies low and fast and is more often seen running along the sand.
    - heading: At the nest
      text: Both lay speckled eggs in a shallow scrape, so keep to the marked paths from April until July.
queue-pricing:
  url: https://www.example.org/plover/pricing
  title: Hosted Plover job queue plans
  sections:
    - heading: Plans
      text: Starter, Team and Company plans differ in memory and in the number of workers. All of them keep jobs in memory only; a restart empties the queue.
bloom-theory:
  url: https://notes.example.org/bloom-filters
  title: Lecture notes on Bloom filters
  sections:
    - heading: False positives
      text: With m bits, n keys and k hash functions, a given bit is still zero with probability close to exp(-kn/m). A key that was never added passes when all its k bits are set, which happens with probability about (1 - exp(-kn/m)) to the power k.
    - heading: The best number of hashes
      text: That expression is smallest at k = (m/n) ln 2, where half of the bits are set. Ten bits for each key then call for seven hashes and give a rate just under one in a hundred.
    - heading: Deletion
      text: Clearing a bit could hide other keys that share it, so a plain filter cannot forget. Counting filters keep a small counter in place of each bit.
bloom-larch:
  url: https://docs.example.org/larch/filters
  title: Tuning the Bloom filter of a Larch segment
  sections:
    - heading: The setting
      text: Each segment carries a Bloom filter so that a read can skip segments without the key. The setting filter_bits is 10 by default, for a false positive rate near one percent.
    - heading: When to raise it
      text: Raise it if most lookups are for keys that do not exist. Filters stay in memory, so the cost grows with the number of keys.
bloom-garden:
  url: https://www.example.org/garden/algae-bloom
  title: Which pond filter stops an algae bloom?
  sections:
    - heading: Green water
      text: A bloom follows warm weather and too much fish food. A filter with an ultraviolet lamp clears the water at a rate that depends on the flow of the pump.
sourdough:
  url: https://www.example.org/kitchen/sourdough-starter
  title: Keeping a sourdough starter alive
  sections:
    - heading: Feeding
      text: On the counter, throw away all but a spoonful each day and stir in equal weights of flour and water. In the fridge, once a week is enough.
    - heading: Is it dead?
      text: Grey liquid on top and a smell of nail polish only mean that it is hungry. Pink streaks or fuzzy spots mean mould or bacteria, and then the whole jar has to go.
sourdough-forum:
  url: https://forum.example.org/t/back-from-holiday
  title: Back from three weeks away, and the jar looks awful
  sections:
    - heading: Question
      text: Mine sat in the fridge while I was travelling and now has a dark layer over it. Do I have to begin again?
    - heading: Answer
      text: Pour that off and feed it twice a day somewhere warm. Unless you see fur growing on it, it will be rising again within three days.
bread-shop:
  nav: true
  url: https://shop.example.org/sourdough
  title: Buy sourdough starter, jars and flour
  sections:
    - heading: All products
      text: Dried starter. Glass jars. Rye flour. Proofing baskets. Gift cards. Sort by price or by rating.
qingyan-config:
  url: https://docs.example.org/zh/qingyan/timeout
  title: 青砚网关：超时与重试的配置
  sections:
    - heading: 设置超时
      text: 在路由下写 connect_timeout 和 read_timeout，单位是毫秒。前者默认一千，后者默认三万；写成零表示一直等待，线上不建议这样做。
    - heading: 重试规则
      text: 网关默认只重试 GET 和 HEAD，最多两次，每次间隔加倍。POST 请求只有带上幂等键才会重试，以免同一笔订单被提交两遍。
    - heading: 生效方式
      text: 保存以后执行 qingyan reload 即可，已经建立的连接会按旧的配置处理完毕，不必重启进程。
qingyan-story:
  url: https://forum.example.org/zh/t/gateway-504
  title: 记一次凌晨的 504 排查
  sections:
    - heading: 经过
      text: 导出报表的接口每到半分钟就被青砚网关断开，后端却还在继续计算。网关随后又重试了两次，数据库的压力一下子变成三倍 😱。
    - heading: 教训
      text: 我们给这条路由单独调大了 read_timeout 并关闭重试，后来干脆改成异步任务。慢接口不应该和普通接口共用一套配置。
qingyan-craft:
  url: https://www.example.org/zh/craft/inkstone
  title: 青砚的挑选与保养
  sections:
    - heading: 保养
      text: 用完以后要及时用清水洗去余墨，不要长时间浸泡，也不要在阳光下暴晒。石质细腻的砚台发墨快，而且不伤笔毫。
metro-open:
  url: https://news.example.org/zh/lanxi-line-4
  title: 澜汐市地铁四号线正式开通
  sections:
    - heading: 开通时间
      text: 澜汐市地铁四号线于 2026 年 9 月 28 日上午投入运营，比原计划晚了三个月。线路全长三十一公里，共设二十二座车站。
    - heading: 票价与班次
      text: 起步价两元，坐完全程七元。高峰时段每四分钟一班，末班车晚上十一点从两端同时发出。
    - heading: 换乘
      text: 乘客可以在望潮路站换乘一号线，在东港站换乘开往机场的快线，两处都不需要出站。
metro-plan:
  url: https://news.example.org/zh/lanxi-line-4-plan
  title: 澜汐地铁四号线预计六月开通，票价尚未确定
  sections:
    - heading: 工程进展
      text: 记者在 2025 年底了解到，四号线的隧道已经全部贯通，建设方预计次年六月通车。票价方案还要经过听证，目前没有定论。
metro-index:
  nav: true
  url: https://news.example.org/zh/traffic/
  title: 交通频道：地铁、公交、票价、开通消息
  sections:
    - heading: 栏目
      text: 地铁动态、公交调整、道路施工、出行提示、往期回顾。新闻线索请寄 tips@example.org，来信请注明联系方式。
tide-theory:
  url: https://notes.example.org/zh/tides
  title: 潮汐是怎样形成的
  sections:
    - heading: 一天两次
      text: 月球对地球近侧的引力比对地心的大，对远侧的又比对地心的小，海水因此在两侧同时隆起。地球自转一圈要经过两处隆起，所以多数海岸每天涨潮两次。
    - heading: 大潮与小潮
      text: 太阳的引潮力不到月球的一半。初一和十五前后三者大致排成直线，两种作用相加，形成大潮；上弦和下弦时互相削弱，形成小潮。
    - heading: 地形的影响
      text: 喇叭形的海湾会把潮水越挤越高，而几乎封闭的内海潮差很小，所以各地的潮汐表必须分别推算。
tide-trip:
  url: https://forum.example.org/zh/t/beachcombing
  title: 第一次带孩子赶海的经验
  sections:
    - heading: 什么时候去
      text: 我们挑了农历十六的大潮，在最低潮之前两个小时到达，跟着退下去的海水往外走，收获比上次随便挑的日子多得多。
    - heading: 安全
      text: 一定要穿厚底的鞋，礁石上的牡蛎壳非常锋利。最低潮一过就往回走，涨潮的海水会先从身后的沟里绕过来。
tide-table:
  nav: true
  url: https://www.example.org/zh/tide-table
  title: 潮汐表查询：涨潮时间、大潮日期、赶海地点
  sections:
    - heading: 选择港口
      text: 请先选择省份和港口，再选择日期。热门港口、最近查询、使用帮助、意见反馈。
heater-compare:
  url: https://blog.example.org/zh/water-heaters
  title: 空气能还是电热水器？算一笔账
  sections:
    - heading: 耗电
      text: 空气能热水器从室外空气里搬运热量，烧同样多的水，用电大约是电热水器的三分之一。气温降到零度以下时，这个优势会明显缩小。
    - heading: 安装条件
      text: 空气能需要放得下水箱的阳台和一个室外机位，运行时有风扇的声音。电热水器只要一面承重墙和一个接地的插座，更适合租房和小户型。
heater-gas:
  url: https://blog.example.org/zh/gas-heater
  title: 燃气热水器的安装与耗气量
  sections:
    - heading: 安装
      text: 燃气热水器不能装在浴室里，排烟管必须通到室外。它即开即热，不像储水式电热水器那样需要提前烧水。
tea:
  url: https://www.example.org/zh/kitchen/green-tea
  title: 绿茶怎么保存才不走味
  sections:
    - heading: 存放
      text: 绿茶怕光、怕潮，也怕串味。分成小袋挤出空气，密封以后放进冰箱冷藏；取出来先放到室温再开袋，免得水汽凝在茶叶上。
    - heading: 能放多久
      text: 没有开封的冷藏一年左右仍然鲜爽，开封以后最好在两个月内喝完。颜色发黄、香气发闷，就说明已经陈了。
tea-dark:
  url: https://www.example.org/zh/kitchen/dark-tea
  title: 黑茶的保存：不要放冰箱
  sections:
    - heading: 存放
      text: 黑茶和绿茶正好相反，需要一点空气慢慢转化。用棉纸包好放在阴凉通风的地方，可以保存很多年。
