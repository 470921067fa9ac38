"""Whether a page's few words say that it stands in for a page that cannot be shown now.

Words alone decide little, since real pages use them too: `judge.stand_ins` weighs them against
what the page was.
"""

import re
from enum import IntEnum

LONGEST_NOTICE = 1000
"""Characters. Firewalls and stack traces are wordy."""


class Unavailable(IntEnum):
    NO = 0
    PERHAPS = 1
    YES = 2


_SAYS = re.compile(
    # Challenges and rate limits.
    r"(?:checking|verifying) (?:your browser|(?:that )?you are|if the site)|just a moment\.\.\."
    r"|(?:verify|prove|confirm) (?:that )?you(?: are|'re) (?:a )?(?:human|not a)|are you a robot"
    r"|complete the (?:security check|captcha)|too many requests|unusual traffic"
    r"|(?:been|was|is) blocked|url was rejected|enable javascript and cookies"
    r"|(?:安全|人[机機]|滑[动動块塊]|[访訪][问問])[验驗][证證]|完成.{0,6}[验驗][证證]"
    r"|正在.{0,2}(?:[验驗][证證]|[检檢][查测測])|[验驗][证證].{0,6}[继繼][续續][访訪]"
    r"|(?:[过過][于於]|太)[频頻]繁|[被已].{0,8}[拦攔]截|网站防火墙"
    # Errors of the application or its database.
    r"|(?:database|db|mysqli?|sql(?:ite)?|server|fatal|parse|application) (?:query )?error"
    r"|error establishing|sqlstate\[|too many connections|database is locked|bad gateway"
    r"|(?:not|n't|unable to|failed to) connect to|critical error on"
    r"|(?:[数數][据據][库庫]|服[务務]器|系[统統]).{0,6}(?:[错錯][误誤]|出[错錯]|失[败敗]|[异異]常|繁忙)"
    r"|(?:[无無]法|不能)[连連]接.{0,2}[数數][据據][库庫]|[连連]接.{0,2}[数數][据據][库庫].{0,2}[错錯失出]"
    # Maintenance.
    r"|(?:under|undergoing|down for|unavailable for|closed for) (?:\w+ )?maintenance"
    r"|maintenance mode|(?:service|temporarily) unavailable|be (?:right )?back (?:soon|shortly)"
    r"|(?:[维維][护護]|升[级級])中|正在.{0,6}(?:[维維][护護]|升[级級])|(?:网站|站点).{0,3}关闭"
)
# Plain strings, which are many times quicker to search for.
_HINT_WORDS = (
    "error|exception|captcha|verif|denied|forbidden|blocked|rejected|maintenance|unavailable"
    "|try again|went wrong|please wait|a moment|browser|human|robot|security|too many|unusual"
    "|cookies|database|sqlstate|gateway|connect to|be back|right back"
    "|错误|錯誤|出错|出錯|异常|異常|失败|失敗|验证|驗證|正在检|正在檢|维护|維護|升级|升級|繁忙"
    "|频繁|頻繁|拦截|攔截|防火墙|数据库|关闭|稍后|稍後|稍候|无法访问|無法訪問|拒绝|拒絕"
)
_HINTS = _HINT_WORDS.split("|")
_READ = 300


def says_unavailable(title: str, text: str) -> Unavailable:
    """`text` is that of a page shorter than `LONGEST_NOTICE`."""
    words = f"{title} {text[:_READ]}".lower()
    if not any(map(words.__contains__, _HINTS)):
        return Unavailable.NO
    return Unavailable.YES if _SAYS.search(words) else Unavailable.PERHAPS
