package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.binding.Binder;
import dev.sqlwarehouse.analysis.binding.Environment;
import dev.sqlwarehouse.analysis.binding.OpaqueBlocks;
import dev.sqlwarehouse.analysis.binding.Reading;
import dev.sqlwarehouse.analysis.refresh.OperatorSql;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.analysis.refresh.Strategy;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Looks;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A dynamic table's query with the design of its refresh, and what has become of each input. */
record RefreshSetup(
        List<Column> columns, Map<String, InputChange> inputs, RefreshDesign design, Strategy strategy, String method) {
    /** With an {@code obstacle}, the query is taken as it stands, and no view is looked into. */
    static RefreshSetup of(
            BuildTarget target,
            Model model,
            Materialization.Dynamic config,
            Upstream upstream,
            Looks.Reader looks,
            long large,
            Optional<Obstacle> obstacle) {
        Sql query = model.query().sql();
        List<Column> columns = target.bench().describe(query.text());
        Optional<Column> key = config.refreshKey()
                .map(name -> target.columnsNamed("refresh_key", List.of(name), columns)
                        .get(0));
        var environment = new WarehouseEnvironment(target.bench(), upstream, model, looks, obstacle.isEmpty());
        Reading reading = readingOf(query, environment);
        var tracker = new InputTracker(target.bench(), upstream, looks, environment, large);
        Position previous = upstream.positions().of(target.relation());
        Function<String, InputChange> look =
                id -> tracker.look(upstream.manifest().node(id), previous.nested(id));
        Map<String, InputChange> inputs = new LinkedHashMap<>();
        reading.inputs().forEach(id -> inputs.put(id, look.apply(id)));
        InputSizes sizes = sizesOf(inputs, large);
        var options = new RefreshDesign.Options(
                config.refreshKey(),
                config.mode() == Materialization.RefreshMode.INCREMENTAL,
                target.dialect().hasTransactions()
                        || inputs.values().stream()
                                .allMatch(input -> input.pinned()
                                        || sizes.isModest(input.input().id())),
                handsOn(model, upstream));
        Function<Operator, RefreshDesign> designer = root -> new RefreshDesign(root, sizes, options, target.dialect());
        RefreshDesign design = designer.apply(obstacle.map(cause -> OpaqueBlocks.whole(query, columns, reading, cause))
                .orElseGet(() -> Binder.bind(query, columns, environment, sizes)));
        if (obstacle.isEmpty()
                && key.isPresent()
                && new Strategy(design, sizes).forcedRebuild().isPresent()
                && reading.beyond().isEmpty()) {
            design = designer.apply(OpaqueBlocks.promised(query, columns, key.get(), environment, sizes)
                    .orElseThrow(() -> target.refusal(
                            "refresh_key",
                            "no input has a column '" + key.get().name() + "' of the same kind of type as the query's",
                            "name a column that the query takes from its inputs, or remove refresh_key")));
        }
        Optional<Obstacle> collation =
                obstacle.isEmpty() ? looseCollation(design, environment, upstream) : Optional.empty();
        if (collation.isPresent()) {
            design = designer.apply(OpaqueBlocks.whole(query, columns, reading, collation.get()));
        }
        if (target.dialect().hasOtherWriters() && inputs.values().stream().anyMatch(InputChange::changed)) {
            // What is about to be read must be what the position says, so another table's look at it will not do.
            looks.distrustOthers();
            Predicate<String> copied = design::isCopied;
            inputs.replaceAll(
                    (id, input) -> input.pinned() || (!input.changed() && copied.test(id)) ? input : look.apply(id));
        }
        return new RefreshSetup(
                columns,
                inputs,
                design,
                new Strategy(design, sizes),
                methodOf(target, columns, inputs, design, reading));
    }

    /** A hook may change rows, and those changes would be missing. */
    static boolean handsOn(Model model, Upstream upstream) {
        return !Upstream.hasHooks(model) && !upstream.dynamicReadersOf(model).isEmpty();
    }

    // Where the SQL cannot be read, its holes still tell what it reads.
    private static Reading readingOf(Sql query, Environment environment) {
        Reading parsed = Reading.of(query, environment);
        Set<String> inputs = new LinkedHashSet<>(parsed.inputs());
        List<Sql> views = new ArrayList<>(parsed.views());
        query.referents().stream()
                .filter(referent -> query.tablesRead().contains(referent.id())
                        && environment.inputNamed(referent.relation()).isPresent())
                .map(referent -> Reading.ofInput(referent.id(), environment))
                .forEach(behind -> {
                    inputs.addAll(behind.inputs());
                    views.addAll(behind.views());
                });
        return new Reading(inputs, views, parsed.beyond(), parsed.unread());
    }

    private static InputSizes sizesOf(Map<String, InputChange> inputs, long large) {
        Map<String, Long> rows = new LinkedHashMap<>();
        inputs.values().stream()
                .sorted(Comparator.comparing(input -> input.tracking() == InputChange.Tracking.COMPARED))
                .forEach(input -> rows.put(input.input().id(), input.rows()));
        return new InputSizes(
                rows,
                inputs.values().stream()
                        .filter(input -> input.tracking() == InputChange.Tracking.COMPARED)
                        .map(input -> input.input().id())
                        .collect(toSet()),
                large);
    }

    private static Optional<Obstacle> looseCollation(
            RefreshDesign design, WarehouseEnvironment environment, Upstream upstream) {
        BiFunction<String, Predicate<String>, Stream<Obstacle>> find =
                (id, used) -> environment.looselyCollated(id, used).stream()
                        .map(column -> new Obstacle(
                                Location.NONE,
                                "under the collation of "
                                        + upstream.manifest().node(id).name() + "." + column
                                        + ", different texts can be equal",
                                "give it the default collation in a table before this one"));
        return design.root().bottomUp().stream()
                .flatMap(step -> step instanceof Operator.Scan scan
                        ? find.apply(
                                scan.inputId(),
                                name -> design.used().of(scan).stream()
                                        .anyMatch(slot -> slot.label().equals(name)))
                        : step instanceof Operator.Opaque opaque
                                ? opaque.reads().stream().flatMap(id -> find.apply(id, name -> true))
                                : Stream.empty())
                .findFirst();
    }

    /** A fingerprint of all that the stages and the position depend on. */
    private static String methodOf(
            BuildTarget target,
            List<Column> columns,
            Map<String, InputChange> inputs,
            RefreshDesign design,
            Reading reading) {
        var sql = new OperatorSql(
                design,
                target.dialect(),
                step -> step instanceof Operator.Scan scan
                        ? List.of(scan.inputId()
                                + StoredText.list(design.used().of(scan).stream()
                                        .map(Slot::label)
                                        .toList()))
                        : List.of(),
                (probe, rows) -> rows);
        return Fingerprint.of(
                StoredText.columns(columns),
                StoredText.map(target.node().storage().options().properties()),
                StoredText.list(inputs.values().stream()
                        .map(input -> input.position().get(InputTracker.METHOD))
                        .toList()),
                StoredText.list(reading.views().stream().map(Sql::asWritten).toList()),
                StoredText.list(Stream.concat(design.stages().stream(), Stream.of(design.root()))
                        .map(step -> sql.rows(step)
                                + StoredText.optional(design.keyOf(step).map(Slot::name))
                                + design.addsUp(step))
                        .toList()));
    }

    InputSizes sizes() {
        return strategy.sizes();
    }

    boolean changed(String inputId) {
        return inputs.containsKey(inputId)
                && requireNonNull(inputs.get(inputId)).changed();
    }
}
