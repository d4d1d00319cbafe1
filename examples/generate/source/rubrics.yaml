# The judges of the example read no instructions. They compare the words of the two variables that each names.
- id: gate.relevance.v1
  version: v1
  lang: zh
  kind: noul
  description: 只看标题和摘要，判断结果是否切题。
  instructions: "任务：{task}\n标题和摘要：{candidate}\n这条结果能帮助完成任务吗？"
- id: gate.constraint.v1
  version: v1
  lang: zh
  kind: noul
  description: 只看标题和摘要，判断结果是否谈到指定的对象。
  instructions: "对象：{constraint}\n标题和摘要：{candidate}\n这条结果谈的是这个对象吗？"
- id: score.support.v1
  version: v1
  lang: zh
  kind: score
  description: 衡量一段文字回答了多少。
  instructions: "问题：{need}\n文字：{candidate}\n这段文字回答了多少？"
  criteria: [没有关系, 话题相同, 回答了一部分, 完整地回答了]
- id: profile.choice.v1
  version: v1
  lang: zh
  kind: choice
  description: 按任务的目标选出最接近的类别。
  instructions: "目标：{candidate}\n它属于哪一类？"
  options:
    docs_code: 查文档、命令或配置 (look up documentation, a command or a setting)
    news_fact: 核实新闻、日期或数字 (confirm news, a date or a number)
    academic: 理解原理或理论 (understand a principle or a theory)
    experience: 了解别人的经验 (learn from the experience of others)
    compare: 比较几个选项 (compare options and choose one)
    general: 日常生活的问题 (a question of everyday life)
