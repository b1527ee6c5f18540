"""This project's own method. docs/least-loss.md explains it."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ppdm.hiding import steps
from ppdm.hiding.catalogue import algorithm
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search import model, options
from ppdm.hiding.search.annealing import Climate
from ppdm.hiding.search.walker import Goal, Walker
from ppdm.hiding.search.watch import limits_of, watch

P = dict(
    work=2e9,
    w0=0.15,
    w1=0.5,
    t0=0.02,
    t1=0.02,
    price=0.001,
    addprice=0.02,
    phases=40,
    mend=1,
    tw=0.0,
    first=0.6,
    mw=0.03,
    gw=0.05,
    v=0,
) | json.loads(os.environ.get("P", "{}"))


@algorithm(paper="ppdm", hides="both", edits=("remove", "add"), guarantee=True)
def least_loss(
    draft: Draft, problem: Problem, *, scatter: bool = True, allow_additions: bool = False
) -> None:
    rng = problem.rng
    start = Draft(problem.data, steps.covers(problem.patterns))
    goal = Goal(
        limits_of(problem.thresholds, problem.data.n_filled),
        np.zeros(len(problem.patterns), int),
        2**62,
    )
    needs = np.array(
        [steps.removals_needed(start, p, problem.thresholds) for p in problem.patterns]
    )
    scale = max(needs.mean(), 1)
    watched = watch(problem, counts_can_rise=allow_additions)
    choices = options.merged(
        [options.priced(start, problem, options.for_hiding(start, problem, goal.depths))]
    )[0]
    taken = np.zeros(len(choices.rows), bool)
    stop = np.zeros(1, bool)
    pool = ThreadPoolExecutor(2)
    import time

    t = time.time()
    stages = [(P["first"], P["w0"])] + [((1 - P["first"]) / max(P["mend"], 1), P["mw"])] * P["mend"]
    for stage, (share, w0) in enumerate(stages):
        if stage:
            now = Draft(problem.data)
            choices.take(taken).apply(now)
            new = options.priced(
                start,
                problem,
                options.for_mending(
                    now, problem, walker.watch, best.counts, additions=allow_additions
                ),
            )
            choices, places = options.merged([choices, new])
            taken = np.r_[taken, np.zeros(len(new.rows), bool)][places]
        built = model.build(problem.data, choices, watched, 3 * needs.sum() + 10)
        prices = np.full(
            len(taken),
            (P["addprice"] if allow_additions and stage else P["price"]) / max(scale / 100, 1),
        )
        walker = Walker(built, goal, prices, np.zeros(len(taken)), taken, start.lengths)
        best = walker.start(rng)
        walker.hide_greedily(best, max(P["gw"] * scale, 1))
        score = walker.score(best)
        if P["v"]:
            print(
                "\n stage",
                stage,
                "classes",
                built.classes.n_rows,
                "entries",
                len(built.entries.nodes),
                "nodes",
                len(built.watch.counts),
                "patterns",
                len(built.watch.whole),
                "scale",
                round(scale),
                score,
                round(time.time() - t, 2),
            )
        walks = [walker.fork(best, rng) for _ in range(2)]
        n = max(int(P["phases"] * share), 8)
        widths = np.geomspace(max(w0 * scale, 2), P["w1"], n)
        temps = np.geomspace(P["t0"], P["t1"], n)
        for phase, (width, temperature) in enumerate(zip(widths, temps)):
            if phase == n - 1:
                temperature = 0.0
            climate = Climate(
                width, temperature, int(4 * width + 2), goal.most_edits, int(P["work"] * share / n)
            )
            list(pool.map(lambda walk: walker.anneal(walk, climate, stop), walks))
            scores = [walker.score(w) for w in walks]
            if P["v"] > 1:
                print(round(width, 1), round(temperature, 3), [(s.harm, s.edits) for s in scores])
            if min(scores) < score:
                score = min(scores)
                best = walker.fork(walks[scores.index(score)], rng)
        if P["v"]:
            print("  ->", scores, round(time.time() - t, 2))
        taken = walker.taken(best, rng)
    choices.take(taken).apply(draft)
