"""Kinds of site, each with the pages that a crawl must keep."""

import random
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from tests.support.pages import error, file, page, prose, sitemap

MENU = ["/", "/about", "/contact", "/help/start"]
LETTERS = str.maketrans("0123456789", "ghijklmnop")


def own_text(target):
    return prose(target, 3)


@dataclass
class Page:
    text: str
    hrefs: list[str]
    noindex: bool = False
    cards: list[str] = field(default_factory=list)
    """Pages that it links to, each with its opening words."""

    title: str = "示例"
    head: str = ""
    body: str = ""
    more: object = tuple
    """Gives further links, anew at each request."""

    def html(self):
        cards = "".join(f'<li><a href="{to}">看</a><p>{own_text(to)}</p></li>' for to in self.cards)
        head = self.head + '<meta name="robots" content="noindex">' * self.noindex
        return page(
            *self.hrefs,
            *self.more(),
            text=self.text,
            title=self.title,
            head=head,
            body=f"{self.body}<ul>{cards}</ul>",
        )


@dataclass
class Site:
    """Fixed pages, which are all real, and a function for the other addresses."""

    start: list[str]
    other: object = lambda target: None
    pages: dict = field(default_factory=dict)
    sitemap: tuple[str, ...] = ()

    def __post_init__(self):
        self.articles(MENU)
        self.pages["/"] = Page("home", [*self.start, *MENU])

    def serve(self, server):
        def answer(visit):
            with suppress(LookupError, ValueError, TypeError):
                if found := self.pages.get(visit.target) or self.other(visit.target):
                    return found.html()
            return error(404)

        server.fallback = answer
        server.routes = {"/robots.txt": file("")}
        if self.sitemap:
            server.routes["/sitemap.xml"] = sitemap(*map(server.url, self.sitemap))

    def articles(self, targets):
        targets = list(targets)
        self.pages |= {target: Page(own_text(target), MENU) for target in targets}
        return targets

    def paginate(self, address, posts, size=10, extra=tuple):
        """Pages with links and no text. `address` spells the address of a page number."""
        last = -(-len(posts) // size)
        for n in range(1, last + 1):
            pager = [address(m) for m in (n - 1, n + 1) if 1 <= m <= last]
            shown = posts[(n - 1) * size : n * size]
            self.pages[address(n)] = Page(
                f"page {n}", [*MENU, *shown, *pager], title="列表", more=extra
            )
        self.pages["/"].hrefs.append(address(1))

    def with_sitemap(self):
        self.sitemap = tuple(target for target in self.pages if "post" in target)
        return self


def numbers(target):
    return [int(digits) for digits in re.findall(r"(?<![\d])-?\d+", target)]


NOW = 2027 * 12
MONTH_SPELLINGS = {
    "number": lambda n: f"/calendar?month={n}",
    "path": lambda n: f"/{n // 12}/{n % 12 + 1:02}/",
    "query": lambda n: f"/index.php?m=event&year={n // 12}&month={n % 12 + 1}",
    "packed": lambda n: f"/?m={n // 12}{n % 12 + 1:02}",
    "unnamed": lambda n: f"/plan.asp?n={n}",
}


def calendar(spelling, *, every=0, days=False, years=False, sidebar=0, echo=False):
    """Endless months. With `every`, the last 20 years have an event each so many months."""
    spell, chance = MONTH_SPELLINGS[spelling], random.Random(1)
    months = {spell(n): n for n in range(NOW - 3000, NOW + 3000)}
    site = Site([spell(NOW)])
    events = {n: f"/post/e{n}" for n in range(NOW - 240, NOW, every)} if every else {}
    site.articles(events.values())
    posts = site.articles(f"/post/{n}" for n in range(sidebar))
    site.sitemap = tuple(posts)

    def day(n, d):
        return f"{spell(n)}{d:02}/" if spelling == "path" else f"{spell(n)}&day={d}"

    def other(target):
        links = MENU + chance.sample(posts, min(5, sidebar))
        links += [f"/login?next={quote(target, safe='')}"] * echo
        if (n := months.get(target)) is not None:
            links += [spell(n - 1), spell(n + 1), *([events[n]] if n in events else [])]
            links += [day(n, d) for d in range(1, 29)] * days
            links += [spell(n - 12), spell(n + 12)] * years
            return Page(f"{n // 12}年{n % 12 + 1}月", links)
        if found := re.fullmatch(r"(.*?)(?:&day=(\d+)|(\d\d)/)", target):
            n, d = months[found[1]], int(found[2] or found[3])
            before = day(n, d - 1) if d > 1 else day(n - 1, 28)
            after = day(n, d + 1) if d < 28 else day(n + 1, 1)
            return Page(f"day {d}", [*links, spell(n), before, after])
        return None

    site.other = other
    return site


def diary(every=0):
    today = date(2027, 1, 1)
    site = Site([f"/agenda?date={today}"])
    events = {today - timedelta(n): f"/post/{n}" for n in range(0, 360, every)} if every else {}
    site.articles(events.values())

    def other(target):
        day = date.fromisoformat(target[-10:])
        links = [f"?date={day + timedelta(step)}" for step in (-1, 1)]
        return Page("nothing today", [*MENU, *links, *([events[day]] if day in events else [])])

    site.other = other
    return site


FILTERS = ("brand", "colour", "price", "size", "stock")


def shop(spelling, *, noindex=False, cards=False, subsets=True, root_pages=99, count=120):
    """Five filters of four values. The unfiltered list may stop after `root_pages`."""
    chance, site = random.Random(2), Site([])
    items = site.articles(f"/item/{n}" for n in range(count))
    traits = {item: {(name, chance.randint(1, 4)) for name in FILTERS} for item in items}
    views = {}

    def spell(chosen, page):
        if spelling == "coded":
            codes = "-".join(str(dict(chosen).get(name, 0)) for name in FILTERS)
            target = f"/shop/list-{codes}-{page}.html"
        elif spelling.startswith("path"):
            words = [f"{name}{value}".translate(LETTERS) for name, value in chosen]
            if spelling == "path pairs":
                words = [f"{name}/{value}" for name, value in chosen]
            target = "/".join(["/shop", *words, *[f"page/{page}"] * (page > 1), ""])
        else:
            pairs = list(chosen)
            if spelling == "commas":
                pairs = [(n, ",".join(str(v) for m, v in chosen if m == n)) for n in dict(chosen)]
            query = urlencode(
                pairs + [("at" if spelling == "unnamed" else "page", page)] * (page > 1)
            )
            target = f"/shop?{query}" if query else "/shop"
        views[target] = (chosen, page)
        return target

    def choose(chosen, term):
        if spelling in ("multi", "commas"):
            return tuple(t for t in chosen if t != term) if term in chosen else (*chosen, term)
        changed = tuple((dict(chosen) | dict([term])).items())
        return tuple(sorted(changed)) if "sorted" in spelling else changed

    def other(target):
        chosen, page = views[target]
        found = [item for item in items if not subsets or traits[item] >= set(chosen)]
        found = found if chosen else found[: root_pages * 10]
        shown = found[(page - 1) * 10 : page * 10]
        links = [spell(choose(chosen, (name, v)), 1) for name in FILTERS for v in range(1, 5)]
        links += [spell(chosen, page + 1)] * (page * 10 < len(found))
        is_noindex = noindex and bool(chosen or page > 1)
        return Page("products", MENU + links + shown, is_noindex, shown * cards, "商品")

    site.other = other
    site.pages["/"].hrefs.append(spell((), 1))
    return site


def paged_filters(canonical):
    """Each filter of a long list has all of its pages again."""
    site = Site(["/all"])
    items = site.articles(f"/item/{n}" for n in range(300))

    def other(target):
        chosen = dict(parse_qsl(urlsplit(target).query))
        number = int(chosen.pop("page", 1))
        queries = [chosen | {name: value} for name in FILTERS for value in range(4)]
        queries += [chosen | {"page": number + 1}] * (number < 30)
        links = [f"/all?{urlencode(query)}" for query in queries]
        head = '<link rel="canonical" href="/all">' * canonical
        return Page("products", MENU + links + items[number * 10 - 10 : number * 10], head=head)

    site.other = other
    return site


def endless_lists(lists=1, pages=20, *, repeat_last=False, sidebar=False, feed=False):
    chance, site = random.Random(3), Site([])
    posts = site.articles(f"/post/{n}" for n in range(lists * pages * 10))

    def extra():
        return chance.sample(posts, 5 * sidebar)

    for k in range(lists):
        own = posts[k::lists]
        site.paginate(lambda n, k=k: f"/list?cat={k}&page={n}", own, extra=extra)
        site.pages[f"/list?cat={k}&page={pages}"].hrefs.append(f"?cat={k}&page={pages + 1}")

    def other(target):
        if target.startswith("/list"):
            k, n = numbers(target)
            links = [
                *MENU,
                f"?cat={k}&page={n + 1}",
                *extra(),
                *posts[k::lists][-10:] * repeat_last,
            ]
            return Page(f"page {n}", links + [f"/feed?cat={k}&page={n}"] * feed)
        return None

    site.other = other
    return site


def sessions(template, pages=40):
    chance, site = random.Random(4), Site([])

    def links(names):
        token = f"{chance.getrandbits(96):024x}"
        return [
            template.format(name=f"p{n % pages}".translate(LETTERS), token=token) for n in names
        ]

    def other(target):
        if target == "/":
            return Page("home", links(range(5)))
        name = re.search(r"/(p[g-p]+)", target)[1]
        n = int(name[1:].translate({letter: digit for digit, letter in LETTERS.items()}))
        return Page(own_text(name), links([*range(5), n + 1, n + 5]))

    site.pages, site.other = {}, other
    return site


def growing(hrefs, *, quoted=False, soft_404=False):
    def other(target):
        return Page(f"You are at {target}" if quoted else "news", MENU + hrefs, soft_404)

    return Site(["/news.php/", "/typo/"], other)


def nested_login():
    return Site(["/login"], lambda t: Page("log in", [*MENU, f"/login?next={quote(t, safe='')}"]))


def long_list(address, pages=400, size=1, sidebar=0):
    chance, site = random.Random(5), Site([])
    posts = site.articles(f"/post/{n}" for n in range(pages * size))
    site.paginate(address.format, posts, size, lambda: chance.sample(posts, sidebar))
    return site


def tags():
    chance, site = random.Random(6), Site([])
    posts = site.articles(f"/post/{n}" for n in range(200))
    for order, listed in (("new", posts), ("old", posts[::-1])):
        site.paginate(f"/blog?order={order}&page={{}}".format, listed, 2)
    for tag in range(40):
        tagged = sorted(chance.sample(posts, 30))
        site.paginate(lambda n, t=tag: f"/blog?tag={t}" + f"&page={n}" * (n > 1), tagged)
    return site


def chain(deleted=0):
    chance, site = random.Random(7), Site(["/read?id=0"])
    for n in range(400):
        text = "deleted" if chance.random() < deleted else own_text(str(n))
        site.pages[f"/read?id={n}"] = Page(text, [*MENU, f"?id={n + 1}"])
    return site


def one_script(listing, article):
    site = Site([])
    for k in range(5):
        posts = site.articles(article.format(k=k, n=k * 1000 + n) for n in range(90))
        site.paginate(lambda n, k=k: listing.format(k=k, n=n), posts, 3)
    return site


def forum():
    """Each board can also be sorted and filtered, and each thread has several pages."""
    site = Site([])
    script = "/bbs.php?mod="
    options = {"filter": "abc", "orderby": "def", "dateline": "ghi", "typeid": "123"}
    threads = {}

    def views(chosen):
        return [
            f"{script}forumdisplay&{urlencode(chosen | {name: value})}"
            for name, values in options.items()
            for value in values
        ]

    for fid in range(1, 5):
        threads[fid] = [f"{script}viewthread&tid={fid * 1000 + n}&extra=x" for n in range(40)]
        for thread in threads[fid]:
            for n in (1, 2, 3):
                target = thread + f"&page={n}" * (n > 1)
                site.pages[target] = Page(
                    own_text(target), [*MENU, f"{thread}&page={min(n + 1, 3)}"]
                )
        board = f"{script}forumdisplay&fid={fid}"
        site.paginate(
            lambda n, board=board: board + f"&page={n}" * (n > 1),
            threads[fid],
            extra=lambda fid=fid: views({"fid": fid}),
        )

    def other(target):
        chosen = dict(parse_qsl(urlsplit(target).query)[1:])
        n = int(chosen.pop("page", 1))
        listed = random.Random(str(sorted(chosen.items()))).sample(threads[int(chosen["fid"])], 40)
        pager = [f"{script}forumdisplay&{urlencode(chosen)}&page={n + 1}"] * (n < 4)
        return Page(
            f"page {n}", MENU + views(chosen) + pager + listed[(n - 1) * 10 : n * 10], title="列表"
        )

    site.other = other
    return site


def figures(address):
    """Pages that differ only in digits, each with a link to the next."""
    site, targets = Site([]), [address(n) for n in range(400)]
    for target, following in zip(targets, [*targets[1:], "/"], strict=True):
        site.pages[target] = Page(
            f"part costs ${random.Random(target).randrange(10**6)}", [*MENU, following]
        )
    site.paginate("/parts?page={}".format, targets)
    return site


def hubs(child, width=6, depth=4):
    site, level = Site(["/node/1"]), ["/node/1"]
    for _ in range(depth):
        parents, level = level, []
        for parent in parents:
            children = [child(parent, k) for k in range(width)]
            site.pages[parent] = Page("", MENU + children)
            level += children
    site.articles(level)
    return site


def manuals():
    """Identical index pages, with the latest version also at the top."""
    roots = ["/docs/", *(f"/docs/v{n}/" for n in range(12))]
    chapters = [f"c{n}".translate(LETTERS) for n in range(5)]
    leaves = ["usage", "reference", "examples", "errors", "limits", "changes"]
    site = Site(["/docs/"])
    for root in roots:
        extras = site.articles(f"/{kind}{root[5:]}" for kind in ("api", "download", "notes"))
        site.pages[root] = Page("contents", MENU + roots + extras + [f"{c}/" for c in chapters])
        for name in chapters:
            versions = [f"{other}{name}/" for other in roots]
            site.pages[f"{root}{name}/"] = Page(name, [*MENU, root, *leaves, *versions])
            for leaf in leaves:
                site.pages[f"{root}{name}/{leaf}"] = Page(
                    own_text(root + name + leaf), [*MENU, root]
                )
    return site


def archive(*, daily=False, index=False, digits=False):
    """Months that link to each other, and to their posts or their days."""
    spell = MONTH_SPELLINGS["path"]
    months = range(NOW - (12 if daily else 240), NOW)
    site = Site([spell(n) for n in (months if index else months[-1:])])
    for n in months:
        inside = [f"{spell(n)}{d:02}/" for d in range(1, 29)] if daily else [f"/post/{n}"]
        site.articles(inside)
        if digits:
            site.pages |= {
                day: Page(f"rate {random.Random(day).random():.5f}", MENU) for day in inside
            }
        pager = [spell(m) for m in (n - 1, n + 1) if m in months]
        site.pages[spell(n)] = Page(f"{n // 12}年{n % 12 + 1}月", MENU + inside + pager)
    return site


def lunar_calendar():
    """Each empty month has other words and another grid of days."""

    def other(target):
        (n,) = numbers(target)
        year, month = divmod(n, 12)
        days = " ".join(map(str, range(1, 29 + n % 4)))
        text = f"{year}年{month + 1}月 农历{'正二三四五六七八九十冬腊'[month]}月 {days}"
        return Page(text, [*MENU, f"/li/{n - 1}", f"/li/{n + 1}"])

    return Site([f"/li/{NOW}"], other)


def counted_pages():
    """Past its end the list still counts, and each page has a QR code of its address."""

    def other(target):
        (n,) = numbers(target)
        code = f'<img src="/qr?u={quote(target, safe="")}">'
        return Page(f"显示第 {n * 20 + 1} 至 {n * 20 + 20} 条{code}", [*MENU, f"?at={n + 1}"])

    return Site(["/rows?at=0"], other)


def related_searches():
    def other(target):
        words = dict(parse_qsl(urlsplit(target).query))["for"]
        more = (words[-3:] + prose((words, n))[:2] for n in range(4))
        return Page(f"关于{words}的内容", [*MENU, *(f"/find?for={quote(w)}" for w in more)])

    return Site(["/find?for=tea"], other)


def selections(snippets):
    """Lists of known posts under ever other words, with nothing to tell that they are views."""
    site = Site(["/pick/ab"])
    posts = site.articles(f"/post/{n}" for n in range(30))
    site.pages["/"].hrefs += posts

    def other(target):
        if not target.startswith("/pick/"):
            return None
        chance, words = random.Random(target), set(target.removeprefix("/pick/").split("+"))
        more = ["/pick/" + "+".join(sorted(words | {a + b})) for a in "abcd" for b in "bcde"]
        picks = chance.sample(posts, 4)
        rows = "".join(
            f'<li><a href="{to}">看</a><p>…{own_text(to)[chance.randrange(30) :][:55]}…</p></li>'
            for to in picks * snippets
        )
        names = "".join(prose(word)[:2] for word in sorted(words))
        body = f"<h1>{names}</h1><ul>{rows}</ul>"
        return Page("", [*MENU, *picks, *more], title=f"{names}商品", body=body)

    site.other = other
    return site


def generator():
    """Other text and other links at every request."""
    chance = random.Random(8)

    def other(target):
        if not target.startswith("/g/"):
            return None
        links = [f"/g/{chance.randrange(10**8)}" for _ in range(3)]
        return Page(prose(chance.random()), MENU + links)

    return Site(["/g/1"], other)
