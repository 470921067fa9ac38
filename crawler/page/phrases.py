"""How templates word counters, clocks and timings, in Chinese and English, in lower case."""

import re

from crawler.page.roles import EYE, INLINE, LINK

MONTHS = (
    "january february march april may june july august september october november december"
    " jan feb mar apr jun jul aug sep sept oct nov dec"
)
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun"

_COUNTED_ZH = (
    "阅读|閱讀|浏览|瀏覽|点击|點擊|查看|访问|訪問|访客|人气|人氣|热度|围观|播放|观看|下载|评论|評論"
    "|回复|回覆|点赞|喜欢|收藏|分享|关注|在线|赞"
)
_COUNTED_EN = (
    "pageviews|views|view|viewed|hits|hit|reads|read|visits|visit|visitors|visitor|clicks|click"
    "|likes|like|shares|share|comments|comment|replies|reply|responses|response|downloads"
    "|download|plays|votes|vote|online"
)
_ICONS = f"{EYE}|👍|❤|🔥|💬"

_GAP = rf"[\s{INLINE}]{{0,12}}+"
_COLON = rf"[\s{INLINE}{LINK}:：=#(（\[\ufe0f]{{0,16}}+"
_MONTH = rf"(?:{MONTHS.replace(' ', '|')})\b\.?"
_WEEKDAY = rf"(?:(?:{WEEKDAYS.replace(' ', '|')})\b|(?:星期|周)[一二三四五六日天])"
_DATE = (
    rf"(?:\d{{4}}{_GAP}[-/.年]{_GAP}\d\d?{_GAP}[-/.月]{_GAP}\d\d?(?:{_GAP}日)?"
    rf"|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?月\d\d?日"
    rf"|{_MONTH}\s\d\d?(?!\d)(?:st|nd|rd|th)?(?:,?\s\d{{4}})?|\d\d?\s{_MONTH},?\s\d{{4}})"
)
_DAY = rf"(?:{_WEEKDAY},?{_GAP})?{_DATE}(?:,?{_GAP}{_WEEKDAY})?"
_ZONE = r"(?:\s?[ap]m\b)?(?:\s?(?:z|utc|gmt|[a-z]{1,2}[sd]t)\b)?"
_OFFSET = r"(?:\s?[-+]\d\d:?\d\d(?!:))?"
_MINUTE = r"(?:[上下]午\s?)?\d\d?[:：时点]\d\d?分?"
_SECOND = r"(?:[:：]\d\d(?:\.\d+)?|\d\d?秒)"
_PRECISE = rf"{_MINUTE}{_SECOND}{_ZONE}{_OFFSET}"
_TIME = rf"(?:{_PRECISE}|{_MINUTE}{_ZONE})"
_AT = rf"(?:t|,?{_GAP}(?:at\s)?)"
_MOMENT = rf"(?:{_DAY}(?:{_AT}{_TIME})?|{_TIME}(?:,?{_GAP}{_DAY})?|\d{{10,19}}(?:\.\d+)?)"
_COUNT = r"\d{1,12}+(?:,\d{3}){0,3}(?:(?:\.\d{1,2})?\s?(?:[万亿千]|[kmw]\b))?\+?"

# A counter fills a field of its own: "阅读 12" is one, and "阅读 12 本书" is prose. A full stop
# ends a field only if a line or a bar began it, or "we had 300 visitors." would be a counter.
_BARS = r"|｜·•/(（\[【"
_FIELD = rf"(?:^|(?<=[{_BARS}])){_GAP}"
_WORD = rf"(?<![^\s{INLINE}{LINK}{_BARS},，;；:：。.!！])"
_ENDS = rf"""(?= \s?(?:$|[{INLINE}{LINK}{_BARS})）\]】]) | \s[-–—]\s
               | [\s,，;；]{{1,3}}(?:\d|[^\s{INLINE}]{{1,12}}{_GAP}[:：\d]) )"""
_STOPS = rf"(?:{_ENDS}|(?=[。.!！,，;；](?!\d)))"

_LABEL = rf"""
    (?:本文|本站|本页|文章|今日|昨日|当前|累计|已有|已被|已|被|总|共){{0,3}}
    (?:{_COUNTED_ZH})(?:[总次人]?[数數量]|人次)?了?
  | (?:(?:total|post|page|today's|users?)\s)?(?:{_COUNTED_EN})(?:\s(?:count|today))?
  | {_ICONS}
"""
_COUNTER = rf"""
    (?:{_LABEL}){_COLON}{_COUNT}(?:{_GAP}(?:人次|[次人条℃°]|times?))?
  | (?:(?:本文|本站|当前|已有|共有|已|共|有){{1,3}}{_GAP})?
    {_COUNT}{_GAP}(?:人次|[次人条个位])?已?(?:{_COUNTED_ZH})[过量数]?
  | (?:{_COUNT}|no|one){_GAP}(?:(?:total|page|users?|people|guests?)\s)?(?:{_COUNTED_EN})
    (?:\s(?:today|now))?
"""
_AGO = rf"""
    (?:about\s)?(?:(?:\d{{1,6}}|an?|a\sfew){_GAP}
        (?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|[smhd])s?,?{_GAP}){{1,2}}ago
  | (?:\d{{1,6}}|半){_GAP}(?:秒钟?|分钟?|分鐘|个?小时|小時|天|周|星期|个?月|年)(?:之|以)?前
  | (?:[今昨前]天|(?<!open\s)today|yesterday)(?:{_AT}{_TIME})? | 刚刚 | just\snow
"""
_TIMING = rf"""
    (?:(?:processed|generated|rendered|loaded|executed|created|served)\sin|took
      |(?:query|load|execution|generation|render|processing)\stime
      |(?:执行|运行|加载|查询|生成|处理)时间|耗时|用时)
    {_COLON}(?:\d+\.\d+{_GAP}(?:m?s(?:ec(?:ond)?(?:s|\(s\))?)?|毫?秒)|\d+{_GAP}(?:ms|毫秒))
  | (?:查询(?:数据库|次数)?|queries){_COLON}\d+(?:{_GAP}次)?
  | (?:memory(?:\susage)?|内存(?:占用|使用)?){_COLON}\d+\.\d+\s?[mk]b?
"""
_CLOCK = rf"""
    (?:(?:当前|现在|北京|服务器|系统|本地)(?:时间|日期)是?|今天是|今日|现在是|生成(?:于|时间)|gmt\+8,
      |today(?:\sis|(?=:))|now|(?:current|server|local)\s(?:time|date)(?:\sis)?
      |(?:generated|rendered|cached|served)(?:\s(?:at|on))?){_COLON}{_MOMENT}
"""

# Each rule has cues, English words and other strings, without which it is not tried. The latter
# all begin with a plain character, which lets `re` skip through the text.
RULES = (
    (
        f"{_COUNTED_EN}|visited|accessed|downloaded",
        f"{_COUNTED_ZH}|您是|你是|{_ICONS}",
        rf"""{_FIELD}(?:{_COUNTER}){_STOPS} | {_WORD}(?:{_COUNTER}){_ENDS}
          | (?:(?:{_COUNTED_ZH})(?:[次人]?[数數量])?|views|hits){_GAP}[:：]{_GAP}{_COUNT}(?![\d.]\d)
          | [您你]是.{{0,6}}?第{_GAP}{_COUNT}{_GAP}[位个]
          | visitor\s?(?:number|no\.?|\#){_COLON}{_COUNT}
          | been\s(?:viewed|read|visited|accessed|downloaded){_GAP}{_COUNT}{_GAP}times?""",
    ),
    (
        "ago|today|yesterday|now",
        "前|今天|昨天|刚刚|发表于",
        # Forums show "3 天前" for a week and the date from then on, so both must vanish alike.
        rf"""(?:{_FIELD}|(?<=[于於新布表])|(?:posted|updated|published|edited)){_COLON}
            (?:{_AGO})(?:(?=[.。]$)|{_ENDS}|(?=\s(?:by|in)\b|\s?(?:发布|更新|来自)))
          | {_WORD}(?:{_AGO}){_ENDS} | (?<=发表于){_COLON}{_MOMENT}""",
    ),
    (
        "processed|generated|rendered|loaded|executed|created|served|took|time|queries|memory",
        "时间|耗时|用时|查询|内存",
        rf"""(?:{_TIMING})(?:{_STOPS}|(?=\swith))
          | {_WORD}(?:with\s)?\d{{1,6}}{_GAP}(?:(?:database\s|db\s|sql\s)?queries|次(?:数据库)?查询)
            (?:[.,\s]{{1,3}}(?:in\s)?\d+\.\d+|{_GAP}[.。]?{_GAP}$|{_ENDS})""",
    ),
    (
        "today|now|time|date|generated|rendered|cached|served|gmt",
        "时间|日期|今天|今日|现在|生成|运行",
        rf"""(?:{_CLOCK})(?:{_STOPS}|(?=\s?农历))
          | (?:已|稳定|安全)运行[\s{INLINE}:：]*\d[\s{INLINE}\d年天小时分钟秒]{{1,60}}""",
    ),
    (
        WEEKDAYS.replace(" ", "|"),
        r":\d|：\d\d|时\d|点\d|星期|周",
        rf"""(?<![\d:])(?:{_DAY}{_AT})?{_PRECISE}(?:\s\d{{4}}\b)?
          | ^{_GAP}(?:{_DAY}{_AT}{_TIME}|{_WEEKDAY},?{_GAP}{_DATE}|{_DATE}{_GAP}{_WEEKDAY})
            {_GAP}$""",
    ),
    (
        "id|nonce|token|build|copyright|next|previous",
        "©|版权|上一|下一",
        rf"""(?:request|trace|ray|session)[\s_-]?id{_GAP}[:：=]{_GAP}[\w-]++
          | (?:nonce|token|build){_COLON}(?=[a-f]*\d)[0-9a-f]{{8,}}
          | (?:©|copyright|版权所有){_GAP}(?:\d{{4}}\s?[-–]\s?)?\d{{4}}
          | (?:[上下]一[篇条](?:文章)?|^(?:next|previous)(?:\s(?:post|article))?(?={_GAP}:))
            {_COLON}(?:没有了?|暂无|无|none)?""",
    ),
)
WITHOUT_DIGITS = "no one ago today yesterday now id next previous"
"""In English, no rule matches unless there is a digit or one of these words."""

BARE_LABEL = re.compile(rf"{_GAP}(?:{_LABEL}){_COLON}", re.VERBOSE)
BARE_COUNT = re.compile(rf"{_GAP}{_COUNT}{_GAP}[次人]?{_GAP}")
BARE_DATE = re.compile(rf"{_GAP}[\[(]?(?:{_DATE}|\d\d-\d\d)[\])]?{_GAP}", re.IGNORECASE)
# What a list shows beside each link: a rank, a count, a date. A price has a unit or decimals.
BESIDE_LINK = re.compile(
    rf"(?>(?:[\s{INLINE}{LINK}{_BARS},、:：)）\]】<>«»-]++|{_DATE}|\d++(?!\.\d)\.?)*)",
    re.IGNORECASE,
)
LINK_COUNT = re.compile(rf"{LINK}{_GAP}[(（]{_GAP}\d{{1,9}}{_GAP}[)）]")
