package dev.sqlwarehouse.materialize.dynamic;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.binding.Dependencies;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.analysis.refresh.RefreshDesigner;
import dev.sqlwarehouse.analysis.refresh.RefreshOptions;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.lake.IcebergInputs;
import dev.sqlwarehouse.materialize.lake.KnownTypes;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.IcebergCache;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.state.position.DynamicState;
import dev.sqlwarehouse.state.position.InputPosition;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Holds the design of a dynamic table's refresh, and what has become of each input.
 *
 * @param inputs by node id
 * @param views the queries of the views that the design looks through
 */
record RefreshSetup(
        List<Column> columns,
        Map<String, InputChange> inputs,
        List<Sql> views,
        RefreshDesigner designer,
        RefreshDesign design,
        ClockValues clock,
        InputTracker tracker,
        KnownTypes types) {
    /** With a {@code wholeQueryReason}, the query is not bound, and no view is looked into. */
    static RefreshSetup of(
            BuildTarget target,
            Model model,
            Materialization.Dynamic config,
            Planning planning,
            InputCache.Reader cache,
            Optional<IcebergCache.Reader> iceberg,
            RunOptions run,
            Optional<Obstacle> wholeQueryReason,
            boolean atAnyCost) {
        Sql query = model.query().sql();
        long large = run.largeInput();
        DynamicState last = planning.positions().ofDynamic(target.relation()).get();
        boolean asBefore = !last.types().isEmpty()
                && model.logic().matches(last.signature().logic())
                && wholeQueryReason.isEmpty()
                && !run.fullRefresh();
        // A mistake in a query is best reported by the query itself, so one that is new is bound before anything else.
        Optional<List<Column>> bound =
                asBefore ? Optional.empty() : Optional.of(target.staging().describe(query.text()));
        var types = new KnownTypes(asBefore ? last.types() : Map.of());
        Optional<IcebergInputs> onIceberg = iceberg.map(reader -> new IcebergInputs(reader, planning, last));
        var environment = new WarehouseEnvironment(
                target.staging(), planning, model, cache, onIceberg, types, wholeQueryReason.isEmpty(), run);
        Dependencies dependencies = Dependencies.withHoles(query, environment);
        if (dependencies.volatility().isEmpty()) {
            environment.rememberTypes();
        }
        List<Column> columns = environment.describe(query.text(), bound);
        Optional<RefreshOptions.Key> key = config.refreshKey()
                .map(name -> new RefreshOptions.Key(
                        target.columnsNamed("refresh_key", List.of(name), columns)
                                .get(0),
                        model.info().config().locationOf("refresh_key")));
        var tracker = new InputTracker(target.staging(), planning, cache, onIceberg, environment, large);
        // A hook may change rows, and those changes would be missing from a feed.
        boolean feedsReaders =
                !Planning.hasHooks(model) && !planning.dynamicReadersOf(model).isEmpty();
        var draft = new Draft(
                query,
                columns,
                dependencies,
                tracker,
                types,
                last,
                new RefreshOptions(key, atAnyCost, false, false, feedsReaders, wholeQueryReason));
        RefreshSetup setup = draft.complete(false);
        if (!target.dialect().keepsIcebergTables()
                || last.signature().design().isEmpty()
                || run.fullRefresh()
                || setup.isDesignOf(last, target)) {
            return setup;
        }
        // So that an upgrade rebuilds nothing, a table keeps the design that a release gave it, unless that has no
        // deltas for what changed.
        RefreshSetup old = draft.complete(true);
        return old.isDesignOf(last, target)
                        && old.changedInputs().stream().noneMatch(old.design().sizes()::isLargeAndCompared)
                ? old
                : setup;
    }

    /** Holds what is known before the inputs are tracked. Its {@code asked} options lack those that depend on them. */
    private record Draft(
            Sql query,
            List<Column> columns,
            Dependencies dependencies,
            InputTracker tracker,
            KnownTypes types,
            DynamicState last,
            RefreshOptions asked) {
        RefreshSetup complete(boolean asBeforeUpgrade) {
            Dialect dialect = tracker.staging().dialect();
            Map<String, InputChange> inputs = new LinkedHashMap<>();
            dependencies.inputs().forEach(id -> inputs.put(id, track(id, asBeforeUpgrade)));
            InputSizes sizes = sizesOf(inputs.values(), InputChange::rows, tracker.large());
            boolean keepsDigests = dialect.hasTransactions()
                    || inputs.values().stream()
                            .allMatch(input -> input.pinned()
                                    || sizes.isSmall(input.input().id()));
            var options = new RefreshOptions(
                    asked.refreshKey(),
                    asked.atAnyCost(),
                    keepsDigests,
                    dialect.keepsIcebergTables() && !asBeforeUpgrade,
                    asked.feedsReaders(),
                    asked.wholeQueryReason());
            var designer = new RefreshDesigner(query, columns, tracker.environment(), dependencies, sizes, options);
            RefreshDesign design = designer.design();
            if (dialect.hasOtherWriters() && inputs.values().stream().anyMatch(InputChange::changed)) {
                // What is about to be read must be what the position says, so another table's answer will not do.
                tracker.cache().distrustOthers();
                inputs.replaceAll((id, input) ->
                        input.pinned() || (!input.changed() && design.isCopied(id)) ? input : track(id, false));
            }
            return new RefreshSetup(
                    columns,
                    inputs,
                    dependencies.views(),
                    designer,
                    design,
                    ClockValues.read(design.clocks(), last.clocks(), tracker.staging()),
                    tracker,
                    types);
        }

        private InputChange track(String id, boolean asBeforeUpgrade) {
            Node input = tracker.planning().manifest().node(id);
            Optional<InputPosition> old = asBeforeUpgrade ? last.input(id) : Optional.empty();
            return old.flatMap(position -> tracker.keepingItsMethod(input, position))
                    .orElseGet(() -> tracker.track(input, last.input(id)));
        }
    }

    private boolean isDesignOf(DynamicState state, BuildTarget target) {
        return state.signature().design().equals(Optional.of(fingerprintOf(design, target)));
    }

    /** The result is empty on other engines, and in a dry run. */
    Optional<IcebergCache.Reader> iceberg() {
        return tracker.onIceberg().map(IcebergInputs::iceberg);
    }

    /** Among inputs of one size, one that brings its own delta counts as the largest. */
    static InputSizes sizesOf(Collection<InputChange> inputs, ToLongFunction<InputChange> count, long large) {
        Map<String, Long> rows = new LinkedHashMap<>();
        inputs.stream()
                .sorted(Comparator.comparing(InputChange::isCompared))
                .forEach(input -> rows.put(input.input().id(), count.applyAsLong(input)));
        return new InputSizes(
                rows,
                inputs.stream()
                        .filter(InputChange::isCompared)
                        .map(input -> input.input().id())
                        .collect(toSet()),
                large);
    }

    /** Returns a fingerprint of all that the auxiliary tables and the positions would depend on under a design. */
    String fingerprintOf(RefreshDesign some, BuildTarget target) {
        return Fingerprint.of(
                StoredText.columns(columns),
                StoredText.map(target.node().storage().options().properties()),
                StoredText.list(inputs.values().stream()
                        .map(input -> input.position().method())
                        .toList()),
                StoredText.list(views.stream().map(Sql::asWritten).toList()),
                some.storedText(target.dialect()));
    }

    Set<String> changedInputs() {
        return Stream.concat(
                        inputs.values().stream()
                                .filter(InputChange::changed)
                                .map(input -> input.input().id()),
                        clock.moved())
                .collect(toSet());
    }

    Map<String, InputPosition> positions() {
        return inputs.values().stream().collect(toMap(input -> input.input().id(), InputChange::position));
    }
}
