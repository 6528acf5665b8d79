package dev.sqlwarehouse.materialize.rename;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.materialize.plan.DryRun;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Applies a rename with all that the state schema remembers under the old name, and can take it back. */
public final class Renamer {
    private final Publisher publisher;
    private final Owners owners;
    private final Step.Rename step;
    private final Relation from;
    private final Optional<Owners.Owner> owner;
    private final List<Relation> sideTables;

    public Renamer(Publisher publisher, Owners owners, Step.Rename step) {
        this.publisher = publisher;
        this.owners = owners;
        this.step = step;
        this.from = step.existing().relation();
        this.owner = owners.of(from);
        this.sideTables =
                publisher.positions().sideTablesOf(from, publisher.catalog().relations());
    }

    /** Describes the rename for the log. */
    public static String describe(Step.Rename step) {
        return Stream.concat(
                        step.moves()
                                ? Stream.of("renamed from "
                                        + step.existing().relation().name())
                                : Stream.empty(),
                        step.columns().stream().map(pair -> "renamed " + pair.getKey() + " to " + pair.getValue()))
                .collect(joining("; "));
    }

    public void apply(String nodeId) {
        publish(step, sideTables, nodeId);
    }

    public void undo() {
        List<Map.Entry<String, String>> back = new ArrayList<>();
        step.columns().forEach(pair -> back.add(0, Map.entry(pair.getValue(), pair.getKey())));
        publish(
                new Step.Rename(publisher.catalog().existing(step.to()).orElseThrow(), from, back),
                sideTables.stream()
                        .map(table -> publisher.positions().sideTableLike(step.to(), table))
                        .toList(),
                owner.map(Owners.Owner::nodeId).orElse(""));
    }

    /** Without transactions, the state is first copied to the new name, where it does no harm until the table gets there. */
    private void publish(Step.Rename rename, List<Relation> sides, String nodeId) {
        if (!rename.moves()) {
            publisher.publish(Plan.withoutPreview(List.of(rename)));
            return;
        }
        moveState(publisher, owners, rename.existing().relation(), rename.to(), sides, nodeId, List.of(rename));
    }

    /** Gives a table that its user has moved all that is remembered under its old name. */
    public static void follow(Publisher publisher, Owners owners, Relation old, Buildable node) {
        moveState(
                publisher,
                owners,
                old,
                node.relation(),
                publisher.positions().sideTablesOf(old, publisher.catalog().relations()),
                node.id(),
                List.of());
    }

    private static void moveState(
            Publisher publisher,
            Owners owners,
            Relation old,
            Relation to,
            List<Relation> sides,
            String nodeId,
            List<Step> move) {
        Session session = publisher.session();
        Dialect dialect = session.dialect();
        Owners.Pending claim = owners.prepareLike(session, to, owners.of(old), nodeId);
        Owners.Pending release = owners.prepareLike(session, old, Optional.empty(), "");
        List<Step> steps = new ArrayList<>();
        for (Relation side : sides) {
            Relation moved = publisher.positions().sideTableLike(to, side);
            steps.addAll(Step.writes(
                    dialect.hasTransactions()
                            ? List.of("drop table if exists " + dialect.name(moved), dialect.rename(side, moved))
                            : dialect.overwrite(moved, "select * from " + dialect.name(side))));
        }
        steps.addAll(publisher.positions().copy(old, to));
        steps.addAll(claim.steps());
        steps.addAll(move);
        steps.addAll(release.steps());
        sides.forEach(side -> steps.add(new Step.Write("drop table if exists " + dialect.name(side))));
        publisher.publish(Plan.withoutPreview(steps));
        owners.committed(claim);
        owners.committed(release);
        sides.forEach(
                side -> publisher.catalog().moved(side, publisher.positions().sideTableLike(to, side)));
    }

    /** Makes a dry run's picture of the warehouse what the rename would leave. */
    public static void pretend(
            Step.Rename step,
            String nodeId,
            Planning planning,
            Owners owners,
            DryRun.Staging staging,
            Function<String, List<Column>> describe) {
        Relation from = step.existing().relation();
        Function<Relation, List<Column>> columns =
                table -> describe.apply("select * from " + staging.dialect().name(table));
        if (step.existing().kind() == RelationKind.TABLE) {
            staging.assume(step.to(), step.applyTo(columns.apply(from)));
        }
        Positions positions = planning.positions();
        positions
                .sideTablesOf(from, planning.catalog().relations())
                .forEach(side -> staging.assume(positions.sideTableLike(step.to(), side), columns.apply(side)));
        owners.assumeLike(step.to(), owners.of(from), nodeId);
        positions.committed(positions.copy(from, step.to()));
        planning.catalog().published(List.of(step));
        staging.statements().addAll(step.outline(staging.dialect()));
    }
}
