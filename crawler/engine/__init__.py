"""What ties sitecomb to Scrapy: the downloader, the scheduler and launching."""
