# The tasks of the example, with their search results in order. The labels are model-labelled.
#
# relevance  0 off the topic, 1 on it but no answer, 2 a part of the answer, 3 the answer
# meets      whether the page meets the task's one constraint
# gold       for each need, the headings of the page's sections that answer it
- id: dc-01
  profile: docs_code
  lang: en
  goal: Find the command that backs up a running Larch database
  query: larch database backup restore while running
  needs: [How to take a backup while the server runs, How to restore from a backup]
  constraint: Larch
  traps: [a page for an old version, a table of contents]
  results:
    - {page: larch-index, relevance: 1, meets: true}
    - {page: larch-backup, relevance: 3, meets: true, gold: {n1: [Online backups], n2: [Restoring]}}
    - {page: larch-old, relevance: 1, meets: true}
    - {page: larch-compaction, relevance: 1, meets: true}
    - {page: queue-story, relevance: 0}
- id: dc-02
  profile: docs_code
  lang: mixed
  goal: 查青砚网关的 timeout 配置和重试规则
  query: 青砚 网关 timeout 超时 重试 配置
  needs: [超时用哪些配置项设置, 哪些请求会被重试]
  constraint: 青砚网关
  traps: [同名的砚台]
  results:
    - {page: qingyan-config, relevance: 3, meets: true, gold: {n1: [设置超时], n2: [重试规则]}}
    - {page: qingyan-craft, relevance: 0}
    - {page: qingyan-story, relevance: 2, meets: true, gold: {n1: [教训]}}
    - {page: queue-story, relevance: 0}
- id: nf-01
  profile: news_fact
  lang: en
  goal: Confirm when Larch 3.0 was released and how long version 2 is supported
  query: larch 3.0 release date version 2 support
  needs: [The date on which version 3.0 came out, When support for version 2 ends]
  constraint: Larch
  traps: [a table of contents]
  results:
    - {page: larch-release, relevance: 3, meets: true, gold: {n1: [The release], n2: [Support for version 2]}}
    - {page: larch-index, relevance: 1, meets: true}
    - {page: larch-compaction, relevance: 0, meets: true}
    - {page: queue-pricing, relevance: 0}
- id: nf-02
  profile: news_fact
  lang: zh
  goal: 核实澜汐地铁四号线的开通日期和票价
  query: 澜汐 地铁 四号线 开通 票价
  needs: [四号线是哪一天开通的, 起步价和全程票价是多少]
  constraint: 四号线
  traps: [过时的预告, 频道首页]
  results:
    - {page: metro-plan, relevance: 1, meets: true}
    - {page: metro-open, relevance: 3, meets: true, gold: {n1: [开通时间], n2: [票价与班次]}}
    - {page: metro-index, relevance: 0}
    - {page: tide-table, relevance: 0}
- id: ac-01
  profile: academic
  lang: en
  goal: Understand why a Bloom filter gives false positives, and at what rate
  query: bloom filter false positive rate number of hashes
  needs: [The probability of a false positive, The best number of hash functions]
  constraint: Bloom filter
  traps: [the same words about ponds]
  results:
    - {page: bloom-larch, relevance: 2, meets: true}
    - {page: bloom-theory, relevance: 3, meets: true, gold: {n1: [False positives], n2: [The best number of hashes]}}
    - {page: bloom-garden, relevance: 0}
    - {page: larch-compaction, relevance: 0}
- id: ac-02
  profile: academic
  lang: zh
  goal: 弄懂为什么一天有两次涨潮，以及大潮的原理
  query: 潮汐 一天两次 涨潮 大潮 原因
  needs: [每天涨潮两次的原因, 大潮和小潮怎样形成]
  constraint: 潮汐
  traps: [只能查表的页面]
  results:
    - {page: tide-table, relevance: 1, meets: true}
    - {page: tide-theory, relevance: 3, meets: true, gold: {n1: [一天两次], n2: [大潮与小潮]}}
    - {page: tide-trip, relevance: 1, meets: true}
    - {page: metro-open, relevance: 0}
- id: ex-01
  profile: experience
  lang: en
  goal: Hear what went wrong for teams that run the Tern job queue in production
  query: tern job queue production problems lessons
  needs: [Failures that a team has met, What they changed to handle failures and retries]
  constraint: Tern queue
  traps: [the bird of the same name, a price list]
  results:
    - {page: queue-story, relevance: 3, meets: true, gold: {n1: [What went wrong], n2: [What we would do again]}}
    - {page: queue-compare, relevance: 1, meets: true}
    - {page: queue-birds, relevance: 0}
    - {page: queue-pricing, relevance: 0}
- id: ex-02
  profile: experience
  lang: zh
  goal: 听听别人赶海的经验：什么时候去，要注意什么
  query: 赶海 经验 时间 安全
  needs: [什么时候去收获最多, 有哪些安全上的注意事项]
  constraint: 赶海
  traps: [只能查表的页面]
  results:
    - {page: tide-trip, relevance: 3, meets: true, gold: {n1: [什么时候去], n2: [安全]}}
    - {page: tide-table, relevance: 1, meets: true}
    - {page: tide-theory, relevance: 1}
    - {page: metro-index, relevance: 0}
- id: cp-01
  profile: compare
  lang: en
  goal: Choose between the Tern and Plover job queues
  query: tern or plover job queue durability throughput
  needs: [Whether each loses jobs in a crash, How many jobs a second each can take]
  constraint: job queue
  traps: [the birds of the same names]
  results:
    - {page: queue-birds, relevance: 0}
    - {page: queue-compare, relevance: 3, meets: true, gold: {n1: [Delivery], n2: [Throughput]}}
    - {page: queue-pricing, relevance: 2, meets: true, gold: {n1: [Plans]}}
    - {page: queue-story, relevance: 1, meets: true}
- id: cp-02
  profile: compare
  lang: zh
  goal: 比较空气能热水器和电热水器，选一种
  query: 空气能 电热水器 对比 耗电 安装
  needs: [两种热水器的用电差多少, 各自需要什么安装条件]
  constraint: 空气能
  traps: [第三种热水器]
  results:
    - {page: heater-gas, relevance: 1}
    - {page: heater-compare, relevance: 3, meets: true, gold: {n1: [耗电], n2: [安装条件]}}
    - {page: tea, relevance: 0}
    - {page: qingyan-craft, relevance: 0}
- id: gn-01
  profile: general
  lang: en
  goal: Keep a sourdough starter at home and tell whether it has gone bad
  query: sourdough starter feeding fridge gone bad
  needs: [How often to feed it, Signs that it is dead or has mould]
  constraint: sourdough starter
  traps: [a shop, an answer that never names its subject]
  results:
    - {page: bread-shop, relevance: 0, meets: true}
    - {page: sourdough, relevance: 3, meets: true, gold: {n1: [Feeding], n2: ["Is it dead?"]}}
    - {page: sourdough-forum, relevance: 2, meets: true, gold: {n2: [Answer]}}
    - {page: bloom-garden, relevance: 0}
- id: gn-02
  profile: general
  lang: zh
  goal: 在家里保存绿茶
  query: 绿茶 保存 冰箱 多久
  needs: [绿茶应该怎样存放, 开封以后能放多久]
  constraint: 绿茶
  traps: [做法相反的黑茶]
  results:
    - {page: tea-dark, relevance: 1}
    - {page: tea, relevance: 3, meets: true, gold: {n1: [存放], n2: [能放多久]}}
    - {page: qingyan-craft, relevance: 0}
    - {page: heater-gas, relevance: 0}
