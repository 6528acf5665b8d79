package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.materialize.HistoryGuard;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.dynamic.DynamicPlanner;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.DryRun;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.materialize.rename.PendingRenames;
import dev.sqlwarehouse.materialize.rename.Renamer;
import dev.sqlwarehouse.run.templates.DryRunReader;
import dev.sqlwarehouse.run.templates.NodeRenderer;
import dev.sqlwarehouse.run.tests.UnitTestRunner;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Takes one node through planning with no rows, and leaves its columns for those that read it. */
final class DryRunner {

    private final WarehouseState warehouse;
    private final Planning planning;
    private final Planner planner;
    private final DryRun dryRun;
    private final RunRequest request;
    private final NodeRenderer renderer;
    private final Map<String, String> doubtedInputs = new ConcurrentHashMap<>();
    private final Consumer<Planned> listener;

    DryRunner(
            RunRequest request,
            WarehouseState warehouse,
            Planning planning,
            NodeRenderer renderer,
            Consumer<Planned> listener) {
        this.request = request;
        this.renderer = renderer;
        this.warehouse = warehouse;
        this.planning = planning;
        this.planner = new Planner(request.options(), planning, request.pipes().mirrors());
        this.dryRun = new DryRun(new ScratchNames(request.stateSchema()));
        this.listener = listener;
    }

    /** A template may have read rows that a real run would first replace. What then fails, in its node or below, proves nothing. */
    Outcome run(Session session, Node node) {
        try {
            return bind(session, node);
        } catch (WarehouseException failure) {
            if (failure instanceof DatabaseException refusal && refusal.kind() != DatabaseException.Kind.REJECTED) {
                throw failure;
            }
            String input = planning.manifest().dag().withAncestors(List.of(node.id()), Integer.MAX_VALUE).stream()
                    .flatMap(id -> Stream.ofNullable(doubtedInputs.get(id)))
                    .min(Comparator.naturalOrder())
                    .orElseThrow(() -> failure);
            return Outcome.of(
                    Status.WARN,
                    "cannot be checked before "
                            + planning.manifest().node(input).name() + " is built, since a template "
                            + (planning.manifest().node(input).kind() == NodeKind.SCRIPTED ? "builds" : "reads")
                            + " it",
                    FailureMessages.describe(renderer.latest(node), failure));
        }
    }

    private Node render(Session session, Node node, DryRun.Staging staging) {
        if (!renderer.rendersAgain(node)) {
            return node;
        }
        var reader = new DryRunReader(
                session,
                request.selected(),
                staging,
                renderer.unbuiltSelf(node),
                this::isOutdated,
                id -> doubtedInputs.putIfAbsent(node.id(), id));
        Node rendered = renderer.render(node, SecondRenderings.Branches.BOTH, reader);
        // In memory alone, for the dynamic tables that look through a view.
        warehouse.positions().committed(warehouse.lastSql().save(rendered, request.secrets()));
        return rendered;
    }

    /** Returns whether the run would first build the node, or one above it, from other SQL. */
    private boolean isOutdated(String id) {
        Manifest manifest = planning.manifest();
        return manifest.stored(manifest.dag().withAncestors(List.of(id), Integer.MAX_VALUE)).stream()
                .anyMatch(node -> request.selected().contains(node.id())
                        && (warehouse.isMissing(node) || !warehouse.history().isCurrent(node)));
    }

    private Outcome bind(Session session, Node first) {
        Node reader = first instanceof UnitTest unit ? planning.manifest().node(unit.modelId()) : first;
        List<Relation> inputs = planning.readInPlanning(reader).stream()
                .filter(input -> !(input instanceof Buildable built) || built.builds() != NodeKind.UNLISTED)
                .map(Planning::relationOf)
                .toList();
        DryRun.Staging staging =
                dryRun.staging(session, first instanceof Buildable built ? built.storage() : Storage.NOWHERE, inputs);
        Node node = render(session, first, staging);
        if (node instanceof UnitTest unit) {
            // It reads no table, so it can really run.
            return new UnitTestRunner(session, planning.manifest(), staging::describe).run(unit);
        }
        if (node.kind() == NodeKind.SCRIPTED) {
            return scripted(session, (Model) node, staging);
        }
        if (node instanceof Buildable built) {
            return plan(session, built, staging);
        }
        staging.describe(node.queries().get(0).text());
        ((DataTest) node)
                .config()
                .failCalc()
                .ifPresent(
                        calculation -> staging.describe("select " + SqlText.nested(calculation) + " as failures from "
                                + SqlText.nested(node.queries().get(0).text()) + " as bad_rows"));
        listener.accept(new Planned(node, List.of(node.queries().get(0).text()), List.of(), false, Optional.empty()));
        return Outcome.of(Status.SUCCESS, "", "");
    }

    /** A script of unknown effect leaves doubt on its readers until it has run as it now is. Others give their query's columns. */
    private Outcome scripted(Session session, Model model, DryRun.Staging staging) {
        BuildTarget target = warehouse.target(model, planning.catalog(), staging);
        HistoryGuard.check(target, request.options(), planning.catalog());
        boolean unknown = model.builds() == NodeKind.SCRIPTED || model.builds() == NodeKind.UNLISTED;
        boolean stands = !warehouse.isMissing(model) && !isOutdated(model.id());
        if (unknown && !stands) {
            doubtedInputs.put(model.id(), model.id());
        }
        List<Column> columns = model.builds() == NodeKind.UNLISTED
                        || (unknown && stands && target.existing().isEmpty())
                ? List.of()
                : unknown && stands
                        ? session.describe("select * from " + session.dialect().name(model.relation()))
                        : staging.describe(model.query().text());
        if (!columns.isEmpty()) {
            dryRun.define(session.dialect(), model.relation(), columns);
        }
        listener.accept(new Planned(
                model,
                List.of("-- a script builds it from:\n" + model.query().text()),
                columns,
                false,
                Optional.empty()));
        return Outcome.of(Status.SUCCESS, "", "");
    }

    private Outcome plan(Session session, Buildable node, DryRun.Staging staging) {
        PendingRenames renames = warehouse.renames(planning);
        // A dry run needs only the refusal, and takes a moved table as it finds it.
        renames.movedFrom(node, request.options(), session.catalog()::list);
        List<String> warnings = new ArrayList<>(renames.warnings(node));
        Optional<Step.Rename> rename = renames.of(node, session::describe);
        rename.ifPresent(
                step -> Renamer.pretend(step, node.id(), planning, warehouse.owners(), staging, session::describe));
        BuildTarget target = warehouse.target(node, planning.catalog(), staging);
        String all = "select * from " + session.dialect().name(node.relation());
        if (target.holdsTable() && rename.isEmpty()) {
            staging.assume(node.relation(), session.describe(all));
        }
        List<Round> rounds = planner.rounds(target, false);
        Plan plan = firstOf(rounds, target, staging);
        Optional<String> preview = node.kind() == NodeKind.VIEW ? Optional.empty() : plan.preview();
        List<Column> columns = staging.describe(preview.map(rows -> "select * from " + rows + " as t")
                .orElseGet(() ->
                        plan.rows().isPresent() ? all : node.queries().get(0).text()));
        dryRun.define(session.dialect(), node.relation(), columns);
        if (node instanceof Model model && model.queries().size() > 1) {
            // A first build would not try the branch that every later run takes.
            staging.assume(node.relation(), columns);
            model.streams()
                    .forEach(stream -> staging.assume(
                            stream.placeholder(),
                            staging.describe(Planning.shapeOf(planning.manifest(), stream, session.dialect()))));
            staging.describe(model.incrementalQuery().text());
        }
        boolean incremental = planner.isIncremental(target);
        Hooks hooks = node.storage().hooks(incremental);
        List<String> statements = new ArrayList<>(
                hooks.before().stream().map(hook -> hook.sql().text()).toList());
        statements.addAll(staging.statements());
        plan.steps().forEach(step -> statements.addAll(step.outline(session.dialect())));
        hooks.after().forEach(hook -> statements.add(hook.sql().text()));
        if (rounds.size() > 1) {
            statements.add("-- and likewise for " + (rounds.size() - 1) + " more batches");
        }
        listener.accept(new Planned(
                node,
                statements,
                columns,
                incremental || (node instanceof Snapshot && target.holdsTable()),
                planner.whyRebuilt(target)));
        warnings.addAll(plan.warnings());
        return Outcome.of(Status.SUCCESS, "", FailureMessages.warnings(node, warnings));
    }

    private Plan firstOf(List<Round> rounds, BuildTarget target, DryRun.Staging staging) {
        try {
            return rounds.get(0).plan(target);
        } catch (DatabaseException failure) {
            staging.statements().clear();
            return planner.fallback(target.node(), target.dialect(), failure)
                    .orElseThrow(() -> failure)
                    .plan(target)
                    .warning(List.of(DynamicPlanner.rejectedRefresh(failure.getMessage())));
        }
    }
}
