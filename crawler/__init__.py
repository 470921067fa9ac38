"""sitecomb: crawl a site and keep its sitemaps right. The public interface is `crawler.api`."""
