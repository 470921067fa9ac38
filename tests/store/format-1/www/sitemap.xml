<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by sitecomb -->
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>http://example.test/</loc><priority>1.0</priority></url>
<url><loc>http://example.test/post/0</loc><lastmod>2025-05-06</lastmod><changefreq>yearly</changefreq><priority>0.8</priority></url>
<url><loc>http://example.test/post/2</loc><lastmod>2026-03-02</lastmod><changefreq>daily</changefreq><priority>0.8</priority></url>
<url><loc>http://example.test/post/3</loc><lastmod>2025-10-07</lastmod><changefreq>yearly</changefreq><priority>0.8</priority></url>
<url><loc>http://example.test/post/4</loc><priority>0.8</priority></url>
<url><loc>http://example.test/post/5</loc><priority>0.8</priority></url>
<url><loc>http://example.test/post/6</loc><priority>0.8</priority></url>
</urlset>
