"""One site's report as HTML."""

from typing import BinaryIO

from crawler.clock import clock_time
from crawler.report import charts, inventory
from crawler.report.alarms import alarms, other_findings
from crawler.report.family_table import family_table
from crawler.report.html import write_html
from crawler.report.lessons import learned_table
from crawler.report.obstacles import obstacle_tables
from crawler.report.problems import problem_tables
from crawler.report.spiders import spider_section
from crawler.report.survey import Survey
from crawler.report.table import profile_name
from crawler.store import results
from crawler.urls.site import origin_of


def write_page(survey: Survey, file: BinaryIO) -> None:
    db, records, zone = survey.db, survey.records, survey.records.timezone
    run = records.concluded
    left_out = {each: survey.findings_for(each).counts_by_reason() for each in records.profiles}
    engines = [
        {
            "profile": profile,
            "name": profile_name(profile),
            "counts": survey.summary
            if profile == survey.profile
            else results.listing_counts(db, profile, survey.run_id),
            "left_out": sum(reasons.values()),
            "reasons": charts.bars((reason.label, count) for reason, count in reasons.items()),
        }
        for profile, reasons in left_out.items()
    ]
    write_html(
        "page.html",
        file,
        origin_of(records.site),
        site=records.site,
        profiles=records.profiles,
        ended=run and clock_time(run.ended_at or run.started_at, zone),
        summary=survey.summary,
        engines=engines,
        alarms=list(alarms(records)),
        findings=other_findings(survey.summary),
        problems=problem_tables(survey),
        families=family_table(survey),
        obstacles=obstacle_tables(survey.families, survey.findings, db),
        spiders=survey.spiders and spider_section(survey.spiders, zone),
        changes=inventory.change_tables(survey),
        timeline=charts.over_time(records.history, zone),
        depths=charts.by_depth(survey.findings.counts_by_depth()),
        left_out=inventory.left_out_table(survey, left_out[survey.profile]),
        differences=inventory.one_engine_tables(survey),
        learned=learned_table(db),
        backlogs=inventory.backlog_tables(survey),
        files=inventory.files_table(survey),
    )
