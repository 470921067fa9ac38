"""What the words and class names around a date say about it."""

import re
from enum import Enum
from functools import lru_cache


class Label(Enum):
    MODIFIED = "modified"
    PUBLISHED = "published"
    PLAIN = "plain"
    """Says only that a date follows."""
    FOREIGN = "foreign"
    """The date of something else: an event, a deadline, a member, today."""


_REACH = 48
_LONGEST_LINE = 160
_WEEKDAY = r"(?:[^\W\d]{3,10}(?:day|tag|di|woch|che)|mon|tues?|wed|thur?s?|fri|sat|sun)\b\.?"
_FILLER = (
    rf"(?:[\W_]|\b(?:on|at|am|vom|le|el|il|em|op|the|den|date|time|online|[ap]\.?m|[a-z]{{1,2}}[sd]t)\b"
    rf"|\b{_WEEKDAY}|[0-9]{{1,2}}:[0-9]{{2}})*+$"
)
_LABEL = re.compile(
    r"(?:(?P<modified>(?:更新|修改|更改|修订|修訂|(?:最[后後近]|上次)[编編][辑輯]|[编編][辑輯](?=[于於时時日]))"
    r"(?:时间|時間|日期|[于於日])?"
    r"|\b(?:updated?|modified|edited|revised|last\schanged?|aktualisiert|aktualisierung|geändert"
    r"|änderung(?:sdatum)?|bearbeitet|stand|mise?\sà\sjour|modifiée?|modification|actualizad[oa]|actualización"
    r"|aggiornato|aggiornamento|atualizado|bijgewerkt|обновлено)\b)"
    r"|(?P<published>(?:[发發][布佈表稿帖文]|[发發]布|添加|整理|公告|通知|上架|收录|入库|提问|加入(?=时)|[创創]建|[录錄]入|上[传傳]|投稿|公[开開布]|刊[发登]|写作?)"
    r"(?:时间|時間|日期|[于於在日])?"
    r"|\b(?:published|publish|posted|publication|created|written|submitted|veröffentlicht"
    r"|(?:veröffentlichung|erscheinung|erstellung)(?:sdatum)?"
    r"|erstellt|publiziert|geschrieben|verfasst|gepostet|erschienen|publiée?"
    r"|postée?|publicad[oa]|pubblicato|gepubliceerd|geplaatst|опубликовано)\b)"
    r"|(?P<foreign>今天是?|今日|现在是|当前|截[止至]|注册|[有效]期至?|上一?[篇条]|下一?[篇条]"
    r"|(?:上映|首播|成立|出生|开始|结束|起止|版本|生效|施行|实施|到期)(?=[：:])"
    r"|(?<=[一-鿿]{2})(?<!新闻|文章|信息|来源)(?:时间|時間|日期)"
    r"|\b(?:today(?:\sis)?|heute|joined|since|seit|until|bis|deadline|expires?|expiry|due|born|died"
    r"|accessed|retrieved|abgerufen|registered|starts?|ends?|when|event|effective|release|valid\sfrom|version)\b)"
    r"|(?P<plain>时间|時間|日期|\b(?:date|datum|fecha|data)\b))" + _FILLER
)
_CHANGE = re.compile(
    r"更[新改]|修[改订訂]|[编編][辑輯][于於时時日]|[后後近次][编編由]|pdate|odifi|dited|evised|hanged|ktualisier"
    r"|nder[tu]|earbeitet|Stand\b|à jour|ctualiza|ggiorna|tualizado|ijgewerkt|бновлено|PDATE"
)
_LABEL_AFTER = re.compile(r"\s?(?:(更新|修改)|发布|发表)(?![\w:：])")
_SPAN_FOLLOWS = re.compile(
    r"日?\s?(?:(?:[至到~～]|to\s|bis\s)\s?|[-–—])[0-9]{1,4}[-/.年月日]|.{0,12}地点"
)
_SPAN_ENDS = re.compile(r"[0-9日]\s?(?:[至到~～]|to|bis)$")
_NAME_BEFORE_A_LABEL = re.compile(
    r"(?:作者|来源|编辑)[:：]\s?[^\s:：]+?(?<!更新|修改|发布|发表)(?:时间|日期)[:：]$"
)
_TRAILS_A_DATE = re.compile(r"[0-9日]\s?(?:更新|修改|发布|发表)$")
_BYLINE = re.compile(
    r"[来來]源|作者|[编編][辑輯]|记者|[浏瀏][览覽]|[点點][击擊]|[阅閱][读讀]|[评評][论論]|人气|字号|分类|原创|发布[人者]"
    r"|\b(?:by|von|par|por|door|author|autor|posted|published|veröffentlicht|comments?|kommentare?"
    r"|views|min read)\b"
)
_ABOUT_THE_PAGE = re.compile(
    r"\W*(?:(?:this|diese[rs]?|cet(?:te)?|est[ae])\s(?:entry|post|article|page|story|beitrag|eintrag"
    r"|artikel|seite|entrée|entrada|página)|la dernière|[本此该](?:文|帖|页|頁|条目|站原创))"
)
_WAS_EDITED = re.compile(r"最[后後]由")
_WAS_PUBLISHED = re.compile(r"posted|published|veröffentlicht|geschrieben|publié|发[表布]")
_WRITTEN_BY = re.compile(r"(?:written|posted|geschrieben|verfasst|publié)\s(?:by|in|von|par)\s")
_SENTENCE = re.compile(r"[，。；！？]")
_WORD = re.compile(r"(?<!\S)[a-zà-ÿ]{2,}\b")

_DATE_CLASS = re.compile(r"date|datum|time(?!line)|publish|posted|byline|created|lastmod")
_BYLINE_CLASS = re.compile(r"meta|info|author|source")
_MODIFIED_CLASS = re.compile(r"updated?(?![a-z])|modif|lastmod|edited")
_ELSEWHERE_CLASS = re.compile(
    r"related|recommend|popular|recent|latest|teaser|trending"
    r"|(?<![a-z])(?:side(?:bar)?|prev(?:ious)?|next|hot|rank|nav|menu|ticker|event)s?(?![a-z])"
)
_COMMENT_CLASS = re.compile(r"comment(?!ary)|kommentar|repl(?:y|ies)|pinglun")
_STATE_CLASS = re.compile(r"(?<!\S)(?:has|with|no|is|tag|category)[-_]\S*")


def label_of(before: str, after: str) -> Label | None:
    """The label that stands right beside a date."""
    if _SPAN_FOLLOWS.match(after) or _SPAN_ENDS.search(before[-6:]):
        return Label.FOREIGN
    leading = _LABEL.search(before[-_REACH:].lower()) if before else None
    trailing = _LABEL_AFTER.match(after)
    if trailing and (not leading or _TRAILS_A_DATE.search(before[-8:])):
        return Label.MODIFIED if trailing[1] else Label.PUBLISHED
    if leading and _NAME_BEFORE_A_LABEL.search(before[-_REACH:]):
        return Label.PLAIN
    if leading:
        return Label(leading.lastgroup)
    if _ABOUT_THE_PAGE.match(before.lower()):
        sentence = before + after[:_REACH]
        if _WAS_EDITED.search(sentence):
            return Label.MODIFIED
        if _WAS_PUBLISHED.search(sentence):
            return Label.PUBLISHED
    return None


def mentions_a_change(text: str) -> bool:
    """A quick test that every label of a modification passes."""
    return bool(_CHANGE.search(text))


def has_byline_words(text: str) -> bool:
    return bool(_BYLINE.search(text.lower()))


def is_prose(before: str, after: str, label: Label | None) -> bool:
    """Whether the date is part of a sentence, other than one that tells when the page was made."""
    is_labelled = label in (Label.MODIFIED, Label.PUBLISHED)
    if is_labelled and len(before) < 80 and _ABOUT_THE_PAGE.match(before.lower()):
        return False
    if label and before.endswith((":", "：")) and (is_labelled or has_byline_words(before)):
        return "。" in before
    if is_labelled and len(before.split()) <= 3:
        return "。" in before or (len(before) > 5 and "。" in after)
    line = before + " " + after
    if _is_a_field(before, after):
        return "。" in line or len(line) > _LONGEST_LINE
    if _WRITTEN_BY.match(before.lower()):
        return len(line) > _LONGEST_LINE
    return bool(_SENTENCE.search(line)) or len(_WORD.findall(line)) > 5 or len(line) > _LONGEST_LINE


def _is_a_field(before: str, after: str) -> bool:
    """Whether the date stands alone between the commas of a byline."""
    return before.endswith("，") and after[:1] in ("", "，") and has_byline_words(before + after)


@lru_cache(maxsize=4096)
def class_weight(names: str) -> int:
    """2 for the class of a date, and 1 for that of a byline."""
    names = names.lower()
    return 2 if _DATE_CLASS.search(names) else 1 if _BYLINE_CLASS.search(names) else 0


def is_date_class(names: str) -> bool:
    return class_weight(names) == 2


@lru_cache(maxsize=4096)
def is_modified_class(names: str) -> bool:
    names = names.lower()
    return bool(_MODIFIED_CLASS.search(names)) and "publish" not in names


@lru_cache(maxsize=4096)
def is_comment_class(names: str) -> bool:
    return bool(_COMMENT_CLASS.search(_STATE_CLASS.sub("", names.lower())))


@lru_cache(maxsize=4096)
def is_elsewhere_class(names: str) -> bool:
    """Whether it names a box that is about other things than the page."""
    return bool(_ELSEWHERE_CLASS.search(_STATE_CLASS.sub("", names.lower())))
