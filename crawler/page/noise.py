"""Takes out of a page's text what changes although nobody edited it."""

import re

from crawler.page.roles import BLOCK, INLINE, LINK, UNLINK

MONTHS = (
    "january february march april may june july august september october november december"
    " jan feb mar apr jun jul aug sep sept oct nov dec"
)
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun"

_GAP = rf"[\s{INLINE}]{{0,12}}+"
_COLON = rf"[\s{INLINE}{LINK}:：=(（\[]{{0,16}}+"
_MONTH = rf"(?:{MONTHS.replace(' ', '|')})\b\.?"
_WEEKDAY = rf"(?:(?:{WEEKDAYS.replace(' ', '|')})\b|(?:星期|周)[一二三四五六日天])"
_DATE = (
    rf"(?:\d{{4}}{_GAP}[-/.年]{_GAP}\d\d?{_GAP}[-/.月]{_GAP}\d\d?(?:{_GAP}日)?"
    rf"|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?月\d\d?日"
    rf"|{_MONTH}\s+\d\d?(?:st|nd|rd|th)?(?:,?\s\d{{4}})?|\d\d?\s{_MONTH},?\s\d{{4}})"
)
_DAY = rf"(?:{_WEEKDAY},?{_GAP})?{_DATE}(?:,?{_GAP}{_WEEKDAY})?"
_ZONE = r"(?:\s?[ap]m\b)?(?:\s?(?:z|utc|gmt|[a-z]{1,2}[sd]t)\b)?(?:\s?[-+]\d\d:?\d\d)?"
_MINUTE = r"(?:[上下]午\s?)?\d\d?[:：时点]\d\d?分?"
_SECOND = r"(?:[:：]\d\d(?:\.\d+)?|\d\d?秒)"
_TIME = rf"{_MINUTE}{_SECOND}?{_ZONE}"
_AT = rf"(?:t|,?{_GAP}(?:at\s)?)"
_MOMENT = rf"(?:{_DAY}(?:{_AT}{_TIME})?|{_TIME}(?:,?{_GAP}{_DAY})?|\d{{10,13}}(?:\.\d+)?)"
_NUMBER = r"\d[\d,.]{0,14}+(?:\s?[万亿千]|[kmw]\b)?\+?"

# A counter fills a field of its own: "阅读 12" is one, and "阅读 12 本书" is prose.
_OPENS = rf"(?<![^\s{INLINE}{LINK}|｜·•/,，;；:：(（\[【。.!！])"
_CLOSES = (
    rf"(?=\s{{0,12}}+(?:$|[{INLINE}{LINK}|｜·•/,，;；)）\]】。.!！-])|\s++\S{{1,12}}\s?[:：\d])"
)
_COUNTED_ZH = (
    "阅读|閱讀|浏览|瀏覽|点击|點擊|查看|访问|訪問|访客|人气|人氣|热度|围观|播放|观看|下载|评论|評論"
    "|回复|回覆|点赞|赞|喜欢|收藏|分享|关注|在线"
)
_COUNTED_EN = (
    r"(?:page\s?)?views?|hits?|reads?|visits?|visitors?|clicks?|likes?|shares?|comments?"
    r"|replies|reply|responses?|downloads?|plays?|votes?|online"
)
_COUNTER = rf"""
    (?:本文|本站|本页|文章|今日|昨日|当前|累计|已有|已被|已|被|总|共){{0,3}}
    (?:{_COUNTED_ZH})(?:[总次人]?[数數量]|人次)?了?{_COLON}{_NUMBER}{_GAP}(?:人次|[次人条℃°])?
  | (?:(?:本文|本站|当前|已有|共有|已|共|有){{1,3}}{_GAP})?
    {_NUMBER}{_GAP}(?:人次|[次人条个位])?已?(?:{_COUNTED_ZH})[过量数]?
  | (?:(?:total|post|today's|users?)\s)?(?:{_COUNTED_EN}|viewed)(?:\scount)?{_COLON}{_NUMBER}
    (?:{_GAP}times?)?
  | (?:{_NUMBER}|no|one){_GAP}(?:(?:total|users?|people|guests?)\s)?(?:{_COUNTED_EN})(?:\stoday)?
  | [👁👍❤🔥💬]\ufe0f?{_COLON}{_NUMBER}
"""
_SENTENCES = rf"""
    您是.{{0,6}}?第{_GAP}{_NUMBER}{_GAP}[位个]
  | visitor\s(?:number|no\.?|\#){_COLON}{_NUMBER}
  | been\s(?:viewed|read|visited|accessed|downloaded){_GAP}{_NUMBER}{_GAP}times?
  | (?:已|稳定|安全)运行[\s{INLINE}:：\d年天小时分钟秒]{{1,60}}
  | (?:(?:processed|generated|rendered|loaded|executed|created|served)\sin
      |(?:query|load|execution|generation|render)\stime|took
      |(?:执行|运行|加载|查询|生成|处理)(?:时间|耗时|用时)|耗时|用时)
    {_COLON}(?:\d+\.\d+{_GAP}(?:ms|s|毫秒|秒)|\d+{_GAP}(?:ms|毫秒))
  | \d++{_GAP}(?:(?:database\s|db\s|sql\s)?quer(?:ies|y)(?:[.,\s]{{1,3}}(?:in\s)?\d+\.\d+)?
      |次(?:数据库)?查询)
  | (?:查询|queries){_COLON}\d++ | (?:memory(?:\susage)?|内存(?:占用|使用)?){_COLON}\d+\.\d+
  | (?:(?:当前|现在|北京|服务器|系统|本地)(?:时间|日期)是?|今天是?|今日|现在是|生成(?:于|时间)
      |today(?:\sis)?|now|(?:current|server|local)\s(?:time|date)(?:\sis)?
      |(?:generated|rendered|cached|served)(?:\s(?:at|on))?){_COLON}{_MOMENT}
  | (?:request|trace|ray|session)[\s_-]?id{_COLON}[\w-]++ | (?:nonce|token|build){_COLON}[0-9a-f-]{{8,}}
"""
_AGO = rf"""
    (?:(?:about\s)?(?:\d++|an?|a\sfew){_GAP}(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|[smhd])s?,?\s){{1,2}}ago
  | (?:\d++|半){_GAP}(?:秒钟?|分钟?|分鐘|个?小时|小時|天|周|星期|个?月|年)之?前
  | (?:[今昨前]天|today|yesterday)(?:{_AT}{_TIME})? | 刚刚 | just\snow
"""
# Forums show "3 天前" for a week and the date from then on, so both must vanish alike.
_NOISE = re.compile(
    rf"""{_OPENS}(?:{_COUNTER}){_CLOSES}
      | {_SENTENCES}
      | (?<!\d)(?:{_DAY}{_AT})?{_MINUTE}{_SECOND}{_ZONE}(?:\s\d{{4}}\b)?
      | (?:{_OPENS}|(?<=[于於新布表]))(?:{_AGO})(?:{_CLOSES}|(?=\s+(?:by|in)\b|\s?(?:发布|更新)))
      | (?<=发表于){_COLON}{_MOMENT}
      | ^{_GAP}(?:{_DAY}{_AT}{_TIME}|{_WEEKDAY},?{_GAP}{_DATE}|{_DATE}{_GAP}{_WEEKDAY}){_GAP}$
    """,
    re.VERBOSE,
)
_MAYBE_NOISE = re.compile(r"\d|ago|just now|day|[刚天前]|(?:no|one) (?:comm|resp|repl)")
_FIELDS = re.compile(f"[{INLINE}|｜·•：]")
_LINKED = re.compile(f"{LINK}[^{LINK}{UNLINK}]*+{UNLINK}")
# What a list shows beside each link: a rank, a count, a date. A price has a unit or decimals.
_BESIDE_LINK = re.compile(
    rf"(?:[\s{INLINE}{LINK}|·•/,、:：()（）\[\]【】<>«»-]++|{_DATE}|\d++(?!\.\d)\.?)*+",
    re.IGNORECASE,
)
_DATE_CELL = re.compile(rf"{_GAP}[\[(]?(?:{_DATE}|\d\d-\d\d)[\])]?{_GAP}", re.IGNORECASE)
_PROSE = 80
_LONGEST_FIELDS = 1000


def steady_text(text: str) -> str:
    """`Content.text` without link text, counters and clocks."""
    steady = []
    after_link = False
    # Most lines are empty, or repeat the one before them: a list's rows, once their links are gone.
    previous = ""
    for line in filter(None, _LINKED.sub(LINK, text).split(BLOCK)):
        if line == previous or line.isspace():
            continue
        previous = line
        if len(line) > _PROSE and not _FIELDS.search(line):
            steady.append(line)
            after_link = False
        elif LINK in line and _BESIDE_LINK.fullmatch(line):
            after_link = True
        elif not (after_link and _DATE_CELL.fullmatch(line)):
            steady.append(_without_noise(line))
            after_link = False
    return BLOCK.join(steady)


def _without_noise(line: str) -> str:
    lower = line.lower()
    if not _MAYBE_NOISE.search(lower):
        return line
    quiet, count = _NOISE.subn(INLINE, " ".join(lower.split()))
    if not count:
        return line
    return "" if _BESIDE_LINK.fullmatch(quiet) and not any(map(str.isdigit, quiet)) else quiet
