BEGIN TRANSACTION;
CREATE TABLE answers (
    page_id INTEGER PRIMARY KEY,
    answered_at BIGINT NOT NULL,
    reading INTEGER NOT NULL,  
    status INTEGER NOT NULL,
    reason TEXT,  
    detail TEXT,
    target TEXT,  
    noindex TEXT,  
    etag TEXT,
    last_modified TEXT,
    header_time BIGINT,  
    modified BIGINT,
    published BIGINT,
    body_hash BIGINT,
    fingerprint BIGINT,
    sketch BIGINT,
    text_length INTEGER,
    title TEXT,
    article INTEGER NOT NULL,
    device TEXT,
    rendered INTEGER NOT NULL,  
    barren TEXT,  
    extras TEXT  
);
INSERT INTO "answers" VALUES(1,1772337600,1775210321,200,NULL,NULL,NULL,NULL,'"e834d14edda34933bf5d699d25d972d1"',NULL,NULL,NULL,NULL,8491421427072247543,-3252147983480623643,-3328464384924574516,221,'文章6',0,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(2,1772337600,1775210321,200,NULL,NULL,NULL,NULL,'"ed81df5b78c06a4e55aac6f0969a58e9"',NULL,NULL,NULL,NULL,4958835361095117467,-4618472798947610974,-4618472798947610974,240,'首页',0,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(3,1772337600,1775210321,200,NULL,NULL,NULL,NULL,'"891303552b2e07a8cc68755ee9f99945"',NULL,NULL,NULL,1746489600,2505304313118081184,-1758871929283812094,-2760445400979110826,221,'文章0',1,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(4,1772424000,1775210321,404,'not_found','404',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,144870709184589313,NULL,NULL,0,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(5,1772424000,1775210321,200,NULL,NULL,NULL,NULL,'"3f430f87b68181e010a456f6f0883442"',NULL,NULL,NULL,NULL,-5887492129411273155,-153987771635342351,-5323490960025512493,221,'文章2',0,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(6,1772337600,1775210321,200,NULL,NULL,NULL,NULL,'"7273565e3db76e8545675747fb5c176d"','Tue, 07 Oct 2025 01:00:00 GMT',1759798800,NULL,NULL,1722027078148258142,5498958385679918361,4689138828478855037,221,'文章3',0,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(7,1772337600,1775210321,200,NULL,NULL,'ftp://example.test/',NULL,'"45bbe17625e969836d0b49a629ea5511"',NULL,NULL,NULL,NULL,-5335262337449121317,-9104861719318281403,-2411013221961806415,221,'文章4',0,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(8,1772337600,1775210321,200,NULL,NULL,NULL,NULL,'"c648459fd8196ed9ee9b5fc17fa1ed42"',NULL,NULL,NULL,NULL,-3518887271657549254,-2141608142637822270,-695976018898218585,221,'文章5',0,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(9,1772424000,1775210321,301,'redirect','301','http://example.test/post/5',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,0,NULL,NULL);
INSERT INTO "answers" VALUES(10,1772337600,1775210321,200,NULL,NULL,NULL,'{"*": "<meta name=\"robots\" content=\"noindex\">"}','"ccc530b2cec7e7f55a043232c4b02159"',NULL,NULL,NULL,NULL,4239454762394902869,1226075538560661456,1226075538560661456,220,'隐藏',0,NULL,0,NULL,NULL);
CREATE TABLE dead_links (page_id INTEGER PRIMARY KEY, since BIGINT NOT NULL);
INSERT INTO "dead_links" VALUES(4,1772424000);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    etag TEXT,
    last_modified TEXT,
    body BLOB NOT NULL  
);
INSERT INTO "documents" VALUES(1,'http://example.test/robots.txt','"26e75ff6d839f25d7b3e4ba08acc68eb"',NULL,X'557365722D6167656E743A202A0A446973616C6C6F773A202F61646D696E2F0A');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('plan','{"run_id": 3, "lead": 3, "origin": "http://example.test", "folder": "/", "start": "http://example.test/", "trusted": true, "quick": false, "first_new_id": 12, "options": {"output": "/srv/example/www", "format": "xml", "profile": "baidu", "public_url": null, "max_urls_per_file": 50000, "gzip": false, "site": "http://example.test", "exclude": [], "include": [], "allow": [], "rules": [], "subdomains": false, "seeds": "/srv/example/seeds.txt", "robots_as": null, "mobile": false, "images": false, "videos": false, "hreflang": false, "news": null, "quick": false, "max_pages": 3, "max_time": null, "accept_changes": false, "concurrency": 8, "rate": null, "timeout": 30.0, "workers": null, "user_agent": null, "resolve": [], "ca_file": null, "render": false, "render_only": [], "render_allow": [], "browser": null}, "secrets": [], "needs_cookies": false}');
INSERT INTO "facts" VALUES('reading','1775210321');
INSERT INTO "facts" VALUES('pass_began','3');
INSERT INTO "facts" VALUES('pass','null');
INSERT INTO "facts" VALUES('barren','[]');
INSERT INTO "facts" VALUES('origin','"http://example.test"');
INSERT INTO "facts" VALUES('folder','"/"');
INSERT INTO "facts" VALUES('profiles','["baidu"]');
INSERT INTO "facts" VALUES('public_url','"http://example.test/"');
INSERT INTO "facts" VALUES('published_digests','["59dda0d00d8127a2abe01d9c5e5d4b6eb972c05f9658b9af49ff73e536142602"]');
CREATE TABLE frontier (
    page_id INTEGER PRIMARY KEY,
    rank BIGINT NOT NULL,
    worker INTEGER,  
    ready_at DOUBLE PRECISION NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    missed INTEGER NOT NULL DEFAULT 0,  
    deaths INTEGER NOT NULL DEFAULT 0  
);
INSERT INTO "frontier" VALUES(4,1772424000,NULL,0.0,0,0,0);
INSERT INTO "frontier" VALUES(5,1772424000,NULL,0.0,0,0,0);
INSERT INTO "frontier" VALUES(6,1772424000,NULL,0.0,0,0,0);
INSERT INTO "frontier" VALUES(7,1772424000,NULL,0.0,0,0,0);
INSERT INTO "frontier" VALUES(8,1772424000,NULL,0.0,0,0,0);
INSERT INTO "frontier" VALUES(9,1772424000,NULL,0.0,0,0,0);
INSERT INTO "frontier" VALUES(10,1772424000,NULL,0.0,0,0,0);
INSERT INTO "frontier" VALUES(11,1772424000,NULL,0.0,0,0,0);
CREATE TABLE hosts (
    origin TEXT PRIMARY KEY,
    run INTEGER NOT NULL,
    robots BLOB,  
    missing BIGINT  
);
INSERT INTO "hosts" VALUES('http://example.test',3,X'557365722D6167656E743A202A0A446973616C6C6F773A202F61646D696E2F0A',NULL);
CREATE TABLE ignored_canonicals (page_id INTEGER PRIMARY KEY, cause TEXT NOT NULL);
INSERT INTO "ignored_canonicals" VALUES(7,'not_http');
CREATE TABLE links (page_id INTEGER PRIMARY KEY, targets BLOB NOT NULL);
INSERT INTO "links" VALUES(1,X'02000000');
INSERT INTO "links" VALUES(2,X'01000000030000000400000005000000060000000700000008000000090000000A0000000B000000');
INSERT INTO "links" VALUES(3,X'02000000');
INSERT INTO "links" VALUES(4,X'');
INSERT INTO "links" VALUES(5,X'02000000');
INSERT INTO "links" VALUES(6,X'02000000');
INSERT INTO "links" VALUES(7,X'02000000');
INSERT INTO "links" VALUES(8,X'02000000');
INSERT INTO "links" VALUES(9,X'08000000');
INSERT INTO "links" VALUES(10,X'02000000');
CREATE TABLE listings (
    profile TEXT NOT NULL,
    page_id INTEGER NOT NULL,
    run INTEGER NOT NULL,  
    first_depth INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    article INTEGER NOT NULL,  
    lastmod BIGINT,
    lastmod_source TEXT,  
    change_interval BIGINT,  
    changed_at BIGINT NOT NULL,  
    changed_run INTEGER NOT NULL,
    fingerprint BIGINT NOT NULL,
    stated BIGINT,
    rendered INTEGER NOT NULL,
    device TEXT,
    extras TEXT,
    PRIMARY KEY (profile, page_id)
) WITHOUT ROWID;
INSERT INTO "listings" VALUES('baidu',1,1,1,1,1,NULL,NULL,NULL,1772337600,1,-3252147983480623643,NULL,0,NULL,NULL);
INSERT INTO "listings" VALUES('baidu',2,1,0,0,0,NULL,NULL,NULL,1772337600,1,-4618472798947610974,NULL,0,NULL,NULL);
INSERT INTO "listings" VALUES('baidu',3,1,1,1,1,1746489600,'published',25848000,1772337600,1,-1758871929283812094,1746489600,0,NULL,NULL);
INSERT INTO "listings" VALUES('baidu',5,1,1,1,1,1772424000,'seen',86400,1772424000,2,-153987771635342351,NULL,0,NULL,NULL);
INSERT INTO "listings" VALUES('baidu',6,1,1,1,1,1759798800,'header',12538800,1772337600,1,5498958385679918361,NULL,0,NULL,NULL);
INSERT INTO "listings" VALUES('baidu',7,1,1,1,1,NULL,NULL,NULL,1772337600,1,-9104861719318281403,NULL,0,NULL,NULL);
INSERT INTO "listings" VALUES('baidu',8,1,1,1,1,NULL,NULL,NULL,1772337600,1,-2141608142637822270,NULL,0,NULL,NULL);
CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BIGINT NOT NULL UNIQUE,
    url TEXT  NOT NULL,
    hops INTEGER NOT NULL DEFAULT 0,  
    seeded INTEGER NOT NULL DEFAULT 0,  
    sitemap_id INTEGER,  
    checked_run INTEGER,
    checked_at BIGINT,
    failing_since BIGINT,
    failure TEXT,  
    doubted INTEGER NOT NULL DEFAULT 0,  
    yielded_at BIGINT  
);
INSERT INTO "pages" VALUES(1,-8396708667191469222,'http://example.test/post/6',0,2,NULL,3,1772510400,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,2011746214703349290,'http://example.test/',0,1,NULL,3,1772510400,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(3,-8541162077243181571,'http://example.test/post/0',0,0,NULL,3,1772510400,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(4,-7439929985656052063,'http://example.test/post/1',0,0,NULL,2,1772424000,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(5,-2413409596847594993,'http://example.test/post/2',0,0,NULL,2,1772424000,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(6,6727273881867156861,'http://example.test/post/3',0,0,NULL,2,1772424000,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(7,6341229901974006648,'http://example.test/post/4',0,0,NULL,2,1772424000,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(8,8290515908538024791,'http://example.test/post/5',0,0,NULL,2,1772424000,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(9,-3024967651535451564,'http://example.test/old',0,0,NULL,2,1772424000,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(10,-7013601421971374853,'http://example.test/hidden',0,0,NULL,2,1772424000,NULL,NULL,0,NULL);
INSERT INTO "pages" VALUES(11,-7129898493923797215,'http://example.test/broken',0,0,NULL,2,1772424000,1772337600,'403',0,NULL);
CREATE TABLE places (
    page_id INTEGER PRIMARY KEY,
    depth INTEGER,  
    parent_id INTEGER,  
    fanout INTEGER NOT NULL  
);
INSERT INTO "places" VALUES(1,1,2,0);
INSERT INTO "places" VALUES(2,0,NULL,10);
INSERT INTO "places" VALUES(3,1,2,0);
INSERT INTO "places" VALUES(4,1,2,0);
INSERT INTO "places" VALUES(5,1,2,0);
INSERT INTO "places" VALUES(6,1,2,0);
INSERT INTO "places" VALUES(7,1,2,0);
INSERT INTO "places" VALUES(8,1,2,0);
INSERT INTO "places" VALUES(9,1,2,0);
INSERT INTO "places" VALUES(10,1,2,0);
INSERT INTO "places" VALUES(11,1,2,0);
CREATE TABLE pushes (
    engine TEXT NOT NULL,
    key BIGINT NOT NULL,
    state TEXT NOT NULL,  
    run INTEGER NOT NULL,  
    pushed_at BIGINT NOT NULL,
    quota BIGINT,  
    PRIMARY KEY (engine, key)
) WITHOUT ROWID;
INSERT INTO "pushes" VALUES('baidu',-8541162077243181571,'accepted',1,1772337600,NULL);
INSERT INTO "pushes" VALUES('baidu',-8396708667191469222,'accepted',1,1772424000,NULL);
INSERT INTO "pushes" VALUES('baidu',-2413409596847594993,'accepted',1,1772424000,NULL);
INSERT INTO "pushes" VALUES('baidu',6727273881867156861,'accepted',1,1772337600,NULL);
CREATE TABLE remarks (kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, value));
CREATE TABLE removals (
    profile TEXT NOT NULL,
    key BIGINT NOT NULL,
    url TEXT  NOT NULL,
    run INTEGER NOT NULL,
    removed_at BIGINT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (profile, key)
);
INSERT INTO "removals" VALUES('baidu',-7439929985656052063,'http://example.test/post/1',2,1772424000,'not_found');
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    quick INTEGER NOT NULL,
    status TEXT NOT NULL,  
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    summary TEXT,  
    error TEXT,
    requests BIGINT NOT NULL DEFAULT 0,
    unchanged BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    bytes BIGINT NOT NULL DEFAULT 0,
    rechecks BIGINT NOT NULL DEFAULT 0,  
    paused_until DOUBLE PRECISION NOT NULL DEFAULT 0,
    backoffs INTEGER NOT NULL DEFAULT 0,
    stopped TEXT  
);
INSERT INTO "runs" VALUES(1,0,'done',1772337600,1772337600,'{"site": "http://example.test/", "listed": 8, "added": 8, "changed": 0, "removed": 0, "dead": 0, "left_out": {"failed": 1, "noindex": 1, "redirect": 1}, "examples": {"failed": "http://example.test/broken", "noindex": "http://example.test/hidden", "redirect": "http://example.test/old"}, "files": [{"path": "/srv/example/www/sitemap.xml", "url": "http://example.test/sitemap.xml", "profile": "baidu", "host": "example.test", "kind": "part", "urls": 8, "size": 837, "sha256": "b21aea7de069e4e0ba6486649c1aab37970cbd52cdb21a38ab26e712ac3b92a2", "new": true, "changed": true, "first_url": "http://example.test/"}], "txt_would_fit": false, "saved": ["/srv/example/kept/example.test/saved/88e04c490031a9ed/sitemap.xml"], "requests": 12, "unchanged": 0, "bytes": 7326, "failed": 1, "seconds": 0.38, "quick": false, "resumed": false, "stopped": null, "waiting": 0, "hold": null, "hold_count": 0, "hold_reason": null, "holds_in_a_row": 0, "adopted_from": null, "traps": {}, "ignored_canonicals": {"not_http": 1}, "hash_routes": ["/#/app"], "blocked_origins": [], "warnings": ["\u5df2\u8df3\u8fc7\u7b2c 2 \u884c\uff1a\"nonsense\" \u65e2\u4e0d\u662f\u5b8c\u6574\u7684\u7f51\u5740\uff0c\u4e5f\u4e0d\u662f\u4ee5 / \u5f00\u5934\u7684\u8def\u5f84\u3002"]}',NULL,12,0,1,7326,0,0.0,0,'finished');
INSERT INTO "runs" VALUES(2,0,'done',1772424000,1772424000,'{"site": "http://example.test/", "listed": 7, "added": 0, "changed": 1, "removed": 1, "dead": 1, "left_out": {"failed": 1, "noindex": 1, "not_found": 1, "redirect": 1}, "examples": {"failed": "http://example.test/broken", "noindex": "http://example.test/hidden", "not_found": "http://example.test/post/1", "redirect": "http://example.test/old"}, "files": [{"path": "/srv/example/www/sitemap.xml", "url": "http://example.test/sitemap.xml", "profile": "baidu", "host": "example.test", "kind": "part", "urls": 7, "size": 823, "sha256": "871c981a933493cd5b77fa8af072a40155418ab17bd404311e3716977b4cf828", "new": false, "changed": true, "first_url": "http://example.test/"}, {"path": "/srv/example/www/dead-links.txt", "url": "http://example.test/dead-links.txt", "profile": "baidu", "host": "example.test", "kind": "dead", "urls": 1, "size": 27, "sha256": "59dda0d00d8127a2abe01d9c5e5d4b6eb972c05f9658b9af49ff73e536142602", "new": true, "changed": true, "first_url": "http://example.test/post/1"}], "txt_would_fit": false, "saved": [], "requests": 13, "unchanged": 7, "bytes": 765, "failed": 1, "seconds": 0.61, "quick": false, "resumed": false, "stopped": null, "waiting": 0, "hold": null, "hold_count": 0, "hold_reason": null, "holds_in_a_row": 0, "adopted_from": null, "traps": {}, "ignored_canonicals": {"not_http": 1}, "hash_routes": [], "blocked_origins": [], "warnings": ["\u5df2\u8df3\u8fc7\u7b2c 2 \u884c\uff1a\"nonsense\" \u65e2\u4e0d\u662f\u5b8c\u6574\u7684\u7f51\u5740\uff0c\u4e5f\u4e0d\u662f\u4ee5 / \u5f00\u5934\u7684\u8def\u5f84\u3002"]}',NULL,13,7,1,765,0,0.0,0,'finished');
INSERT INTO "runs" VALUES(3,0,'done',1772510400,1772510400,'{"site": "http://example.test/", "listed": 7, "added": 0, "changed": 0, "removed": 0, "dead": 1, "left_out": {"failed": 1, "noindex": 1, "not_found": 1, "redirect": 1}, "examples": {"failed": "http://example.test/broken", "noindex": "http://example.test/hidden", "not_found": "http://example.test/post/1", "redirect": "http://example.test/old"}, "files": [{"path": "/srv/example/www/sitemap.xml", "url": "http://example.test/sitemap.xml", "profile": "baidu", "host": "example.test", "kind": "part", "urls": 7, "size": 823, "sha256": "871c981a933493cd5b77fa8af072a40155418ab17bd404311e3716977b4cf828", "new": false, "changed": false, "first_url": "http://example.test/"}, {"path": "/srv/example/www/dead-links.txt", "url": "http://example.test/dead-links.txt", "profile": "baidu", "host": "example.test", "kind": "dead", "urls": 1, "size": 27, "sha256": "59dda0d00d8127a2abe01d9c5e5d4b6eb972c05f9658b9af49ff73e536142602", "new": false, "changed": false, "first_url": "http://example.test/post/1"}], "txt_would_fit": false, "saved": [], "requests": 3, "unchanged": 3, "bytes": 0, "failed": 0, "seconds": 0.09, "quick": false, "resumed": false, "stopped": "max_pages", "waiting": 8, "hold": null, "hold_count": 0, "hold_reason": null, "holds_in_a_row": 0, "adopted_from": null, "traps": {}, "ignored_canonicals": {"not_http": 1}, "hash_routes": [], "blocked_origins": [], "warnings": ["\u5df2\u8df3\u8fc7\u7b2c 2 \u884c\uff1a\"nonsense\" \u65e2\u4e0d\u662f\u5b8c\u6574\u7684\u7f51\u5740\uff0c\u4e5f\u4e0d\u662f\u4ee5 / \u5f00\u5934\u7684\u8def\u5f84\u3002"]}',NULL,3,3,0,0,0,0.0,0,'max_pages');
INSERT INTO "runs" VALUES(4,0,'failed',1772596800,1772596803,NULL,'无法读取 http://example.test/robots.txt（503），因此不能确定哪些页面允许抓取。请让 robots.txt 返回 200 或 404，然后重试。',0,0,0,0,0,0.0,0,NULL);
CREATE TABLE traps (
    pattern TEXT PRIMARY KEY,
    admitted INTEGER NOT NULL,  
    refused INTEGER NOT NULL
);
CREATE TABLE verdicts (
    profile TEXT NOT NULL,
    page_id INTEGER NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (profile, page_id)
) WITHOUT ROWID;
INSERT INTO "verdicts" VALUES('baidu',4,'not_found','404');
INSERT INTO "verdicts" VALUES('baidu',9,'redirect','301 -> http://example.test/post/5');
INSERT INTO "verdicts" VALUES('baidu',10,'noindex','<meta name="robots" content="noindex">');
INSERT INTO "verdicts" VALUES('baidu',11,'failed','403');
CREATE TABLE workers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,  
    turns BIGINT NOT NULL DEFAULT 0,  
    surveying TEXT,  
    slots INTEGER  
);
CREATE INDEX pages_by_sitemap ON pages (sitemap_id) WHERE sitemap_id IS NOT NULL;
CREATE INDEX frontier_order ON frontier (rank, page_id);
CREATE INDEX frontier_leases ON frontier (worker) WHERE worker IS NOT NULL;
CREATE INDEX listings_best
    ON listings (profile, run DESC, article DESC, (coalesce(lastmod, 0)) DESC, first_depth)
;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',4);
INSERT INTO "sqlite_sequence" VALUES('workers',4);
INSERT INTO "sqlite_sequence" VALUES('documents',2);
INSERT INTO "sqlite_sequence" VALUES('pages',11);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
