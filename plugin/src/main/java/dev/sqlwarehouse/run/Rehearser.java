package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.Aftercare;
import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Hook;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.compile.Storage;
import dev.sqlwarehouse.compile.UnitTest;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.TableOptions;
import dev.sqlwarehouse.materialize.Plan;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.Rehearsal;
import dev.sqlwarehouse.materialize.ScratchNames;
import dev.sqlwarehouse.materialize.Site;
import dev.sqlwarehouse.materialize.Upstream;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Takes one node through planning with no rows, and leaves its columns for those that read it. */
final class Rehearser {
    private static final Storage NOWHERE = new Storage(new Relation("", ""), false, TableOptions.NONE, Aftercare.NONE);

    private final Survey survey;
    private final Upstream upstream;
    private final Planner planner;
    private final Rehearsal rehearsal;
    private final BiConsumer<Node, List<String>> listener;

    Rehearser(RunRequest request, Survey survey, Upstream upstream, BiConsumer<Node, List<String>> listener) {
        this.survey = survey;
        this.upstream = upstream;
        this.planner = new Planner(request.options(), upstream);
        this.rehearsal = new Rehearsal(new ScratchNames(request.stateSchema()));
        this.listener = listener;
    }

    Outcome rehearse(Session session, Node node) {
        Node reader = node instanceof UnitTest unit ? upstream.manifest().node(unit.modelId()) : node;
        List<Relation> inputs = upstream.readInPlanning(reader).stream()
                .map(Upstream::relationOf)
                .toList();
        Rehearsal.Bench bench =
                rehearsal.bench(session, node instanceof Buildable built ? built.storage() : NOWHERE, inputs);
        if (node instanceof UnitTest unit) {
            // It reads no table, so it can really run.
            return new UnitTestRunner(session, upstream.manifest(), bench::describe).run(unit);
        }
        if (node instanceof Buildable built) {
            return plan(session, built, bench);
        }
        bench.describe(node.queries().get(0).sql());
        listener.accept(node, List.of(node.queries().get(0).sql()));
        return Outcome.of(Status.SUCCESS, "", "");
    }

    private Outcome plan(Session session, Buildable node, Rehearsal.Bench bench) {
        Site site = survey.site(node, upstream.catalog(), bench);
        String all = "select * from " + session.dialect().name(node.relation());
        if (site.holdsTable()) {
            bench.pretend(node.relation(), session.describe(all));
        }
        List<Planner.Round> rounds = planner.rounds(site, false);
        Plan plan = rounds.get(0).plan(site);
        List<Column> columns = bench.describe(plan.preview()
                .map(rows -> "select * from " + rows + " as t")
                .orElseGet(() ->
                        plan.rows().isPresent() ? all : node.queries().get(0).sql()));
        rehearsal.define(session.dialect(), node.relation(), columns);
        if (node instanceof Model model && model.queries().size() > 1) {
            // A first build would not try the branch that every later run takes.
            bench.pretend(node.relation(), columns);
            model.streams()
                    .forEach(stream -> bench.pretend(
                            stream.placeholder(),
                            bench.describe(Upstream.shapeOf(upstream.manifest(), stream, session.dialect()))));
            bench.describe(model.incrementalQuery().sql());
        }
        Aftercare aftercare = node.storage().aftercare();
        List<String> statements =
                new ArrayList<>(aftercare.before().stream().map(Hook::sql).toList());
        statements.addAll(bench.statements());
        plan.steps().forEach(step -> statements.addAll(step.outline(session.dialect())));
        aftercare.after().forEach(hook -> statements.add(hook.sql()));
        if (rounds.size() > 1) {
            statements.add("-- and likewise for " + (rounds.size() - 1) + " more batches");
        }
        listener.accept(node, statements);
        return Outcome.of(Status.SUCCESS, "", Failures.warnings(node, plan.warnings()));
    }
}
