package dev.sqlwarehouse.run;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.manifest.config.Accessories;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.DryRun;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.run.tests.UnitTestRunner;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Takes one node through planning with no rows, and leaves its columns for those that read it. */
final class DryRunner {
    private static final Storage NOWHERE =
            new Storage(new Relation("", ""), false, TableOptions.NONE, Accessories.NONE);

    private final WarehouseState warehouse;
    private final Upstream upstream;
    private final Planner planner;
    private final DryRun dryRun;
    private final BiConsumer<Node, List<String>> listener;

    DryRunner(
            RunRequest request, WarehouseState warehouse, Upstream upstream, BiConsumer<Node, List<String>> listener) {
        this.warehouse = warehouse;
        this.upstream = upstream;
        this.planner = new Planner(request.options(), upstream);
        this.dryRun = new DryRun(new ScratchNames(request.stateSchema()));
        this.listener = listener;
    }

    Outcome run(Session session, Node node) {
        Node reader = node instanceof UnitTest unit ? upstream.manifest().node(unit.modelId()) : node;
        List<Relation> inputs = upstream.readInPlanning(reader).stream()
                .map(Upstream::relationOf)
                .toList();
        DryRun.Bench bench = dryRun.bench(session, node instanceof Buildable built ? built.storage() : NOWHERE, inputs);
        if (node instanceof UnitTest unit) {
            // It reads no table, so it can really run.
            return new UnitTestRunner(session, upstream.manifest(), bench::describe).run(unit);
        }
        if (node instanceof Buildable built) {
            return plan(session, built, bench);
        }
        bench.describe(node.queries().get(0).text());
        listener.accept(node, List.of(node.queries().get(0).text()));
        return Outcome.of(Status.SUCCESS, "", "");
    }

    private Outcome plan(Session session, Buildable node, DryRun.Bench bench) {
        BuildTarget target = warehouse.target(node, upstream.catalog(), bench);
        String all = "select * from " + session.dialect().name(node.relation());
        if (target.holdsTable()) {
            bench.pretend(node.relation(), session.describe(all));
        }
        List<Round> rounds = planner.rounds(target, false);
        Plan plan = firstOf(rounds, target, bench);
        List<Column> columns = bench.describe(plan.preview()
                .filter(unused -> node.kind() != NodeKind.VIEW)
                .map(rows -> "select * from " + rows + " as t")
                .orElseGet(() ->
                        plan.rows().isPresent() ? all : node.queries().get(0).text()));
        dryRun.define(session.dialect(), node.relation(), columns);
        if (node instanceof Model model && model.queries().size() > 1) {
            // A first build would not try the branch that every later run takes.
            bench.pretend(node.relation(), columns);
            model.streams()
                    .forEach(stream -> bench.pretend(
                            stream.placeholder(),
                            bench.describe(Upstream.shapeOf(upstream.manifest(), stream, session.dialect()))));
            bench.describe(model.incrementalQuery().text());
        }
        Hooks hooks = node.storage().accessories().hooks(planner.isIncremental(target));
        List<String> statements = new ArrayList<>(
                hooks.before().stream().map(hook -> hook.sql().text()).toList());
        statements.addAll(bench.statements());
        plan.steps().forEach(step -> statements.addAll(step.outline(session.dialect())));
        hooks.after().forEach(hook -> statements.add(hook.sql().text()));
        if (rounds.size() > 1) {
            statements.add("-- and likewise for " + (rounds.size() - 1) + " more batches");
        }
        listener.accept(node, statements);
        return Outcome.of(Status.SUCCESS, "", FailureMessages.warnings(node, plan.warnings()));
    }

    private Plan firstOf(List<Round> rounds, BuildTarget target, DryRun.Bench bench) {
        try {
            return rounds.get(0).plan(target);
        } catch (DatabaseException failure) {
            bench.statements().clear();
            return planner.fallback(target.node(), failure)
                    .orElseThrow(() -> failure)
                    .plan(target);
        }
    }
}
