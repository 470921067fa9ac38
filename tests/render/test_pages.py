"""What scripts do to a page, and what they may and may not reach."""

import json
import socket
from base64 import b64encode

import pytest

from tests.support.pages import error, file, in_turn, page, prose, redirect
from tests.support.site import Answer

pytestmark = pytest.mark.usefixtures("chromium")

DRAW = """<script>const draw = (href) => document.querySelector("main").insertAdjacentHTML(
    "beforeend", `<a href="${href}">更多</a>`);
const drawFrom = (url, how) => fetch(url, how).then((answer) => answer.text()).then(draw);
</script>"""


def scripted(code, head="", body="", **options):
    return page(head=DRAW + head, body=f"{body}<script>{code}</script>", **options)


def crawl_apps(sitecomb, apps, *options, **how):
    """Renders /app/NAME for each of `apps`. Whatever they link to under /found/ is a plain page."""
    site, not_found = sitecomb.site, sitecomb.site.fallback
    site.routes |= {f"/app/{name}": answer for name, answer in apps.items()}
    site.routes["/"] = page(*(f"/app/{name}" for name in apps))
    site.fallback = lambda visit: page() if visit.target.startswith("/found/") else not_found
    return sitecomb.crawl("--render-only", "/app/*", "--json", *options, **how).json


def under(folder, sitecomb):
    return {path.removeprefix(folder) for path in sitecomb.listed() if path.startswith(folder)}


def test_a_page_is_read_once_it_has_settled(site, sitecomb):
    slow = Answer("/found/slow", delay=1.5)
    site.routes |= {"/slow": slow, "/first": file("/second"), "/second": file("/found/chain")}
    site.routes["/worker.js"] = file("postMessage('/found/worker')", "text/javascript")
    site.routes["/graphql"] = lambda visit: file(json.loads(visit.body)["want"])
    site.routes["/moved"] = redirect("/target")
    site.routes["/target"] = file("/found/moved")
    apps = {
        "slow": "drawFrom('/slow')",
        "chain": "fetch('/first').then((answer) => answer.text()).then(drawFrom)",
        "timer": "setTimeout(() => draw('/found/timer'), 700)",
        "post": """drawFrom('/graphql', {method: 'POST', body: '{"want": "/found/post"}'})""",
        "moved": "drawFrom('/moved')",
        "worker": "new Worker('/worker.js').onmessage = (event) => draw(event.data)",
        "poll": "draw('/found/poll'); setInterval(() => fetch('/tick?t=' + Date.now()), 20)",
        "clock": "draw('/found/clock'); setInterval(() => document.title = Date.now(), 10)",
        "stream": "draw('/found/stream'); new EventSource('/events'); alert('hello')",
        "shadow": "document.querySelector('main').attachShadow({mode: 'open'}).innerHTML ="
        " '<a href=/found/shadow>x</a>'",
    }

    crawl_apps(sitecomb, {name: scripted(code) for name, code in apps.items()})

    assert under("/found/", sitecomb) == under("/app/", sitecomb) == set(apps)
    assert "/events" not in site.targets


def test_leaving_by_script_is_a_redirect_under_the_usual_rules(site, other_site, sitecomb):
    apps = {
        "assign": scripted("location.href = '/found/assign'"),
        "replace": scripted("history.replaceState(null, '', '/found/replace')"),
        "http": redirect("/found/http"),
        "leave": scripted("location.replace('/logout')"),
        "secret": scripted("location.replace('/secret/page')"),
        "away": scripted(f"location.replace('{other_site.url('/')}')"),
        "paged": scripted("history.replaceState(null, '', '?page=1#top')"),
        "acts": scripted(
            "fetch('/logout'); fetch('/secret/data'); fetch('/post/1', {method: 'DELETE'});"
            "onload = () => document.forms[0].submit()",
            body='<form method="post" action="/order"></form><iframe src="/secret/frame"></iframe>',
        ),
        "paper.pdf": file(b"%PDF-1.4", "application/pdf"),
    }

    summary = crawl_apps(sitecomb, apps, "--exclude", "/secret/*")

    assert under("/app/", sitecomb) == {"paged", "acts"}
    assert under("/found/", sitecomb) == {"assign", "replace", "http"}
    assert summary["left_out"] == {"redirect": 6, "not_html": 1, "action": 1, "excluded": 2}
    forbidden = ("/logout", "/secret", "/order", "/post")
    assert not [target for target in site.targets if target.startswith(forbidden)]
    assert not other_site.visits
    assert site.url("/secret/data") in "".join(summary["warnings"])


def test_no_road_leads_to_another_origin(site, sitecomb):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{tcp.getsockname()[1]}"
        other = f"http://{host}"
        reach = f"fetch('{other}/'); new WebSocket('ws://{host}/');"
        site.routes["/worker.js"] = file(reach, "text/javascript")
        site.routes["/hop"] = redirect(other + "/")
        site.routes["/slow"] = page(delay=1)
        hints = ("preconnect", "dns-prefetch", "prefetch", "prerender", "stylesheet", "manifest")
        head = "".join(f'<link rel="{rel}" href="{other}/{rel}">' for rel in hints)
        rules = {kind: [{"urls": [f"{other}/{kind}"]}] for kind in ("prefetch", "prerender")}
        head += f'<script type="speculationrules">{json.dumps(rules)}</script>'
        body = "".join(
            f'<{tag} src="{other}/{tag}"></{tag}>' for tag in ("script", "iframe", "video", "img")
        )
        body += f'<a id="pop" target="_blank" href="{other}/">x</a>'
        servers = [
            {"urls": f"stun:127.0.0.1:{udp.getsockname()[1]}"},
            {"urls": f"turn:{host}?transport=tcp", "username": "u", "credential": "c"},
        ]
        roads = (
            reach,
            "fetch('/hop'); fetch('/slow')",
            "new Worker('/worker.js')",
            "new SharedWorker('/worker.js')",
            "navigator.serviceWorker.register('/worker.js')",
            f"open('{other}/'); pop.click()",
            f"navigator.sendBeacon('{other}/'); new EventSource('{other}/')",
            f"new WebTransport('https://127.0.0.1:{udp.getsockname()[1]}/')",
            f"const peer = new RTCPeerConnection({{iceServers: {json.dumps(servers)}}});"
            "peer.createDataChannel(''); peer.setLocalDescription()",
        )
        code = "".join(f"try {{ {road} }} catch {{}}\n" for road in roads)

        summary = crawl_apps(sitecomb, {"all": scripted(code, head, body)})

        for receive in (tcp.accept, lambda: udp.recv(1)):
            tcp.setblocking(False)
            udp.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()
    assert under("/app/", sitecomb) == {"all"}
    assert summary["blocked_origins"] == [other]


def test_secrets_stay_with_the_origin_and_cookies_are_shared(site, other_site, sitecomb):
    other_site.routes["/lib.js"] = file("draw('/found/cdn')", "text/javascript")
    other_site.routes["/data"] = file("/found/api", headers={"Access-Control-Allow-Origin": "*"})
    site.routes["/hop"] = redirect(other_site.url("/data"))
    site.routes["/echo"] = lambda visit: file(f"/found/{visit.headers['X-Token']}")
    code = "drawFrom('/hop'); drawFrom('/echo', {headers: {'X-Token': document.cookie.slice(-4)}})"
    challenge = scripted("document.cookie = 'pass=1; path=/app/gate'; location.reload()")
    apps = {
        "main": scripted(
            code,
            body=f'<script src="{other_site.url("/lib.js")}"></script>',
            headers={"Set-Cookie": "token=csrf; Path=/"},
        ),
        "gate": lambda visit: (
            page("/found/gate") if "pass=1" in visit.headers.get("Cookie", "") else challenge
        ),
    }
    options = ("--auth", "me:pw", "--header", "X-Key: k", "--user-agent", "Ours/1")

    crawl_apps(sitecomb, apps, "--render-allow", other_site.origin, *options)

    assert under("/found/", sitecomb) == {"cdn", "api", "csrf", "gate"}
    own = site.visits_to("/echo")[0].headers
    assert (own["Authorization"], own["X-Key"]) == (f"Basic {b64encode(b'me:pw').decode()}", "k")
    assert "token=csrf" in own["Cookie"]
    assert {visit.headers["User-Agent"] for visit in site.visits + other_site.visits} == {"Ours/1"}
    assert not any(v.headers["Authorization"] or v.headers["X-Key"] for v in other_site.visits)


def test_an_app_that_is_empty_without_a_blocked_origin_is_no_success(site, other_site, sitecomb):
    site.fallback = scripted(f"drawFrom('{other_site.url('/menu')}')", text="加载中")
    site.routes["/sitemap.xml"] = error(404)

    outcome = sitecomb.crawl("--render", "--timeout", "4", code=1)

    assert f"empty without {other_site.origin}; see --render-allow" in outcome.stderr


def test_requests_go_through_the_proxy_within_the_limits(site, sitecomb):
    root = "http://example.test"
    code = "for (const n of [1, 2, 3, 4]) drawFrom('/data/' + n); fetch('/closed/data')"
    site.routes = {f"{root}/data/{n}": Answer("/found", delay=0.1) for n in range(1, 5)}
    site.routes |= {f"{root}/": scripted(code), f"{root}/found": page()}
    site.routes[f"{root}/robots.txt"] = file("User-agent: *\nDisallow: /closed/")

    outcome = sitecomb.crawl("--render", "--concurrency", "2", site=root)

    assert sitecomb.listed() == {f"{root}/", f"{root}/found"}
    assert site.most_in_flight <= 2
    assert f"{root}/closed/data" not in site.targets
    assert f"{root}/closed/data, which robots.txt forbids" in outcome.text


def test_https_with_an_own_authority_and_address(nginx, sitecomb):
    server = nginx(names=("shop.test",))
    (server.root / "index.html").write_text(f"{DRAW}<main>茶</main><script src=/app.js></script>")
    (server.root / "app.js").write_text("draw('/tea.html')")
    (server.root / "tea.html").write_text("<p>Green tea</p>")
    host = f"shop.test:{server.tls_port}"
    sitecomb.env["https_proxy"] = None

    network = ("--ca-file", server.ca_file, "--resolve", f"{host}:127.0.0.1")
    sitecomb.crawl("--render", *network, site=f"https://{host}/")

    assert sitecomb.listed() == {f"https://{host}/", f"https://{host}/tea.html"}


@pytest.mark.parametrize(
    ("options", "otherwise"),
    [
        (("--render-only", "/app/*"), "show('Nothing to see')"),
        (("--render-only", "/app/*"), "go('/app/lost'); show('页面不存在')"),
        (("--render-only", "/app/*"), "go('/app/home'); show(views.home)"),
        (("--render",), "go('/app/home'); show(views.home)"),
    ],
)
def test_unknown_routes_are_left_out_and_the_home_view_is_not(site, sitecomb, options, otherwise):
    site.routes["/"] = page("/app/home", "/app/tea", "/app/unknown")
    site.fallback = scripted(
        "const views = {home: 'Welcome', tea: 'Green tea'}, view = location.pathname.slice(5);"
        "const show = (text) => document.querySelector('p').append(text);"
        "const go = (path) => history.replaceState(null, '', path);"
        f"if (views[view]) show(views[view]); else {{ {otherwise} }}",
        text="",
    )

    sitecomb.crawl(*options)

    assert sitecomb.listed() == {"/", "/app/home", "/app/tea"}


def test_a_gbk_page_keeps_its_spelling_of_queries(sitecomb):
    crawl_apps(sitecomb, {"gbk": scripted("draw('/found/茶?q=茶')", charset="gbk")})

    assert under("/found/", sitecomb) == {"%E8%8C%B6?q=%B2%E8"}


def test_a_hung_or_crashed_page_costs_only_itself(site, sitecomb):
    site.routes["/never"] = page(delay=60)
    site.routes["/busy"] = in_turn(error(503), file("/found/busy"))
    site.routes["/me"] = Answer("{}", 401, {"Content-Type": "application/json"})
    apps = {
        "loop": scripted("while (true) {}"),
        "greedy": scripted("const all = []; while (true) all.push(Array(1e7).fill(0.5))"),
        "starved": scripted("drawFrom('/never')", text="加载中"),
        "busy": scripted("drawFrom('/busy')"),
        "guest": scripted("fetch('/me')"),
    }

    summary = crawl_apps(sitecomb, apps, "--timeout", "6")

    assert under("/app/", sitecomb) == {"busy", "guest"}
    assert under("/found/", sitecomb) == {"busy"}
    assert summary["failed"] == 3


def test_a_long_poll_is_told_from_slow_data(site, sitecomb):
    site.routes["/updates"] = page(delay=60)
    apps = {name: scripted("fetch('/updates')", text=prose(name)) for name in "abc"}

    crawl_apps(sitecomb, apps, "--timeout", "8")

    assert under("/app/", sitecomb) == set("abc")


def test_hash_routes_are_reported_and_never_listed(site, sitecomb):
    site.routes["/"] = scripted("location.hash = '#/'; draw('#/about')")

    summary = sitecomb.crawl("--render", "--json").json

    assert sitecomb.listed() == {"/"}
    assert summary["hash_routes"] == ["#/about"]
