"""The coordinator's step that learns which parameters change nothing, and checks that again."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from crawler.chunks import chunks
from crawler.clock import DAY
from crawler.crawl.job import Job
from crawler.crawl.twins import TwinProber
from crawler.site.parameters import (
    ENOUGH,
    Likeness,
    ParameterEvidence,
    ParameterSurvey,
    contradicts,
    to_probe,
    weigh,
)
from crawler.store import frontier, links, pages, parameters, runs
from crawler.store.frontier import Rank
from crawler.store.parameters import Known, Learned
from crawler.urls.learned import ANY_OTHER, ANY_TOKEN, Occurrence, Parameter, is_token, scope_of

logger = logging.getLogger(__name__)

_WATCH_EVERY = 0.1
_WATCH_AFTER_PAGES = 30
_MOST_PROBES = 8
"""Of one parameter."""
_ROUTINE_CHECKS = 5
_KEPT_FOR = 7 * DAY
"""How long a parameter that mattered is left alone."""


class ParameterLearner:
    def __init__(self, job: Job, read_sources: Callable[[], Awaitable[None]]) -> None:
        """`read_sources` queues the URLs of the seeds and of the site's sitemaps again."""
        self._job, self._db, self._plan = job, job.db, job.plan
        self._read_sources = read_sources
        self._prober = TwinProber(job)
        self._rank = Rank.of_finds(job.plan.quick)
        self._tried: set[Parameter] = set()
        self._checks_left = 0 if job.plan.quick else _ROUTINE_CHECKS
        self._has_learned = False
        self._unwatched, self._next_look = job.plan.first_new_id, _WATCH_AFTER_PAGES

    async def crawl(self, until_empty: Callable[[], Awaitable[None]]) -> None:
        """Crawl until the frontier is empty and nothing more is to be learned."""
        while True:
            async with self._watching():
                await until_empty()
            if not frontier.is_empty(self._db, self._plan.quick):
                if runs.stopped(self._db, self._plan.run_id):
                    return
                continue
            await self._conclude()
            if frontier.is_empty(self._db, self._plan.quick):
                return

    @asynccontextmanager
    async def _watching(self) -> AsyncIterator[None]:
        """A token in every link would keep the frontier from ever being empty."""
        is_over = asyncio.Event()

        async def watch() -> None:
            db, run_id = self._db, self._plan.run_id
            while not is_over.is_set():
                if (requests := runs.tally(db, run_id).requests) >= self._next_look:
                    self._next_look = requests + max(_WATCH_AFTER_PAGES, requests // 10)
                    if last := parameters.last_answered(db, run_id, self._unwatched):
                        if await self._learn(self._unwatched, last):
                            self._commit(self._queue_twins)
                        self._unwatched = last + 1
                with suppress(TimeoutError):
                    await asyncio.wait_for(is_over.wait(), _WATCH_EVERY)

        task = asyncio.create_task(watch())
        try:
            yield
            is_over.set()
            await task
        finally:
            task.cancel()

    async def _conclude(self) -> None:
        """With the frontier empty no other worker holds a page, so pages may be deleted."""
        db = self._db
        self._job.url_filter.spelling.sync(self._job.session)
        await self._learn(parameters.first_unsurveyed(db))
        if not (rows := parameters.learned(db)):
            self._job.session.commit(partial(parameters.mark_surveyed, db))
            return
        has_rules = any(row.is_dropped and row.checked_run for row in rows)
        if has_rules and (self._has_learned or not self._plan.quick):
            self._commit(self._queue_twins)
            if not frontier.is_empty(db, self._plan.quick):
                return
            await self._replace_by_twins()
        for row in parameters.learned(db):
            if row.is_dropped:
                await self._check_again(row)
        if frontier.is_empty(db, self._plan.quick):
            self._job.session.commit(partial(parameters.prune_dropped, db))
            if not self._prober.is_spent:
                self._job.session.commit(partial(parameters.mark_surveyed, db))

    async def _learn(self, first_id: int, last_id: int | None = None) -> bool:
        """From the parameters of these pages. With `last_id` the crawl is still under way and
        much evidence is missing, so only tokens are judged."""
        survey = await self._survey(first_id, last_id)
        found = self._evidence(survey)
        if not (suspects := {evidence.parameter for evidence in found if evidence.is_suspect}):
            return False
        has_learned = False
        for evidence in self._evidence(await self._survey(0, None, only=suspects)):
            has_learned |= await self._decide(evidence)
        self._has_learned |= has_learned
        return has_learned

    async def _survey(
        self, first_id: int, last_id: int | None, only: Collection[Parameter] | None = None
    ) -> ParameterSurvey:
        survey = ParameterSurvey(self._plan.origin, only, tokens_only=last_id is not None)
        for chunk in parameters.with_query(self._db, first_id, last_id):
            survey.add(chunk)
            await asyncio.sleep(0)  # The heartbeat must go on.
        return survey

    def _evidence(self, survey: ParameterSurvey) -> Iterator[ParameterEvidence]:
        db, rules, now = self._db, self._job.url_filter.rules, time.time()
        decided = self._tried | {
            row.parameter
            for row in parameters.learned(db)
            if row.checked_run and (row.is_dropped or now - row.checked_at < _KEPT_FOR)
        }
        for parameter, group in survey.cases().items():
            if parameter in decided:
                continue
            cases = [
                case
                for case in group
                if not rules.keeps(case.page.url, parameter.name)
                and not rules.learned.first_drop(case.page.url, rules.keeps)
            ]
            twins = parameters.known(db, {case.found.twin for case in cases})
            ids = [case.page.id for case in cases if case.found.twin in twins]
            linked = dict(links.of(db, ids + [twin.id for twin in twins.values()]))
            yield weigh(parameter, cases, twins, linked)

    async def _decide(self, evidence: ParameterEvidence) -> bool:
        """Whether the parameter is dropped from now on."""
        parameter, witness = evidence.parameter, evidence.witness
        if len(evidence.against) >= ENOUGH:
            self._save(parameter, False, evidence.against[0].url)
            return False
        if self._mattered_nearby(parameter):
            return False
        needed = self._witnesses_needed(parameter)
        cases = evidence.same + evidence.against + evidence.unclear + evidence.untried
        if len(set(map(witness, cases))) < needed:
            return False
        self._tried.add(parameter)
        agreeing = {witness(found): found for found in evidence.same}
        probed: set[Occurrence] = set()
        for found, is_doubtful in to_probe(evidence):
            is_wanted = is_doubtful or (len(agreeing) < needed and witness(found) not in agreeing)
            if found in probed or not is_wanted:
                continue
            if len(probed) >= _MOST_PROBES:
                return False
            probed.add(found)
            likeness = await self._prober.compare(parameter, found.url, found.twin)
            if likeness is Likeness.DIFFERENT:
                self._save(parameter, False, found.url)
                return False
            if likeness is Likeness.SAME:
                agreeing[witness(found)] = found
            elif is_doubtful:
                return False
        if len(agreeing) < needed:
            return False
        self._save(parameter, True, min(found.url for found in agreeing.values()))
        return True

    def _mattered_nearby(self, parameter: Parameter) -> bool:
        """A list's filter has a scope for each mix of the others, and few are worth a try."""
        path = parameter.scope.partition("?")[0]
        kept = [
            row
            for row in parameters.learned(self._db)
            if not row.is_dropped
            and row.parameter != parameter
            and row.parameter.name == parameter.name
            and row.parameter.scope.partition("?")[0] == path
        ]
        return len(kept) >= 2 and not is_token(parameter.value)

    def _witnesses_needed(self, parameter: Parameter) -> int:
        """A token that went on other nights, or in other scopes, has shown most of it already."""
        if parameter.value != ANY_TOKEN:
            return ENOUGH
        earlier = [
            row.parameter.value
            for row in parameters.learned(self._db)
            if row.is_dropped and row.checked_run and row.parameter.name == parameter.name
        ]
        return 1 if ANY_TOKEN in earlier else max(1, ENOUGH - len({*filter(is_token, earlier)}))

    async def _check_again(self, row: Learned) -> None:
        """Always where a link now leads to no page, and else a few parameters in each run."""
        db, run_id, parameter = self._db, self._plan.run_id, row.parameter
        examples = parameters.examples(db, parameter, ENOUGH)
        chosen = [example for example in examples if example.is_broken]
        if examples and not chosen and row.checked_run < run_id:
            if row.checked_run and self._checks_left <= 0:
                return
            self._checks_left -= bool(row.checked_run)
            chosen = examples if parameter.value == ANY_OTHER else examples[:1]
        for example in chosen:
            if self._prober.is_spent:
                return
            if await self._is_refuted(parameter, example.url, example.twin):
                return
            self._job.session.commit(
                partial(parameters.mark_examples_checked, db, [example.key], run_id)
            )
        if chosen:
            self._save(parameter, True, chosen[0].url)

    async def _is_refuted(self, parameter: Parameter, url: str, twin: str) -> bool:
        if await self._prober.compare(parameter, url, twin) is not Likeness.DIFFERENT:
            return False
        db, origin, is_wide = self._db, self._plan.origin, is_token(parameter.value)

        def is_in_scope(known: str) -> bool:
            return scope_of(known, origin, is_wide) == parameter.scope

        def take_back() -> None:
            self._write(parameter, False, url)
            frontier.add(db, parameters.take_back(db, parameter, is_in_scope), self._rank)
            frontier.add(db, pages.ensure(db, [url])[1], self._rank)

        self._commit(take_back)
        await self._read_sources()
        return True

    def _longer_addresses(self) -> Iterator[list[tuple[Known, str]]]:
        """Chunks of the known pages that are spelled shorter now, each with that spelling."""
        rules, start = self._job.url_filter.rules, self._plan.start
        return chunks(
            (page, twin)
            for chunk in parameters.with_query(self._db)
            for page in chunk
            if rules.learned.may_drop(page.url)
            and page.url != start
            and rules.tidy(page.url) == page.url
            and (twin := rules.normalise(page.url))
            and twin != page.url
        )

    def _queue_twins(self) -> None:
        db = self._db
        for chunk in self._longer_addresses():
            _, new = pages.ensure(db, {twin for _, twin in chunk})
            frontier.add(db, new, self._rank)
            parameters.unqueue(db, [page.id for page, _ in chunk if not page.is_page])

    async def _replace_by_twins(self) -> None:
        """An address that gave a page, or was published, stays until its twin gives that page."""
        db, rules = self._db, self._job.url_filter.rules
        replaced: dict[int, int] = {}
        doubtful: dict[Parameter, list[Occurrence]] = {}
        for chunk in self._longer_addresses():
            known = parameters.known(db, {twin for _, twin in chunk})
            advertised = parameters.advertised(db, [page.id for page, _ in chunk])
            for page, spelling in chunk:
                if (twin := known.get(spelling)) is None:
                    continue
                if page.is_page and twin.is_settled and contradicts(page, twin):
                    if drop := rules.learned.first_drop(page.url, rules.keeps):
                        doubtful.setdefault(drop[0], []).append(drop[1])
                elif twin.is_page or not (page.is_page or page.id in advertised):
                    replaced[page.id] = twin.id
        for parameter, cases in doubtful.items():
            for found in cases[:ENOUGH]:
                if await self._is_refuted(parameter, found.url, found.twin):
                    return

        def replace() -> None:
            parameters.hand_over(db, replaced)
            parameters.replace_pages(db, replaced)
            parameters.respell_targets(db, rules.normalise)

        if replaced:
            logger.debug("Replacing %d addresses by their shorter twins", len(replaced))
            self._commit(replace)

    def _save(self, parameter: Parameter, is_dropped: bool, example: str) -> None:
        self._commit(partial(self._write, parameter, is_dropped, example))

    def _write(self, parameter: Parameter, is_dropped: bool, example: str) -> None:
        logger.debug("%s %s: %s", "Dropping" if is_dropped else "Keeping", parameter, example)
        row = Learned(parameter, is_dropped, example, self._plan.run_id, int(time.time()))
        parameters.save(self._db, row)
        parameters.raise_version(self._db)

    def _commit(self, work: Callable[[], None]) -> None:
        self._job.session.commit(work)
        self._job.url_filter.spelling.sync(self._job.session)
