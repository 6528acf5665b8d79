package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.RefreshDecision;
import dev.sqlwarehouse.analysis.refresh.RefreshFacts;
import dev.sqlwarehouse.analysis.refresh.RefreshOutline;
import dev.sqlwarehouse.analysis.refresh.RefreshPolicy;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.lake.WantedTables;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.IcebergCache;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.DynamicState;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps a table equal to its query. {@link RefreshSetup} tracks the inputs and designs the refresh, {@link Staleness}
 * compares the table with its last build, and {@link Refresh} does what {@link RefreshPolicy} decides from those facts.
 * Where it is {@code tested}, its new rows are read once before they are published.
 */
public record DynamicPlanner(
        BuildTarget target,
        Model model,
        Materialization.Dynamic config,
        Planning planning,
        RunOptions options,
        boolean tested) {
    private static final long INDEXED_FROM_ROWS = 10_000;

    /** After the {@code failure} of a first attempt, the query is run just as it was written. */
    public Plan plan(Optional<String> failure) {
        // What its own hooks have written is not yet there for others to see.
        InputCache.Reader cache = Planning.hasHooks(model)
                ? InputCache.unshared(staging())
                : planning.cache().reader(staging());
        return staging().atOneInstant(planning.inputRelationsOf(model), () -> plan(cache.inSnapshot(), failure));
    }

    private Plan plan(InputCache.Reader cache, Optional<String> failure) {
        if (Planning.hasHooks(model)) {
            planning.cache().iceberg().forget();
        }
        Optional<IcebergCache.Reader> iceberg =
                planning.cache().iceberg().reader(staging(), () -> WantedTables.of(planning));
        String settings = sessionSettings(
                iceberg.isPresent() && !Planning.hasHooks(model)
                        ? iceberg.get()::queryOnce
                        : sql -> cache.query(sql, ""));
        Optional<Obstacle> hook = writingHook();
        Optional<Obstacle> wholeQueryReason = failure.map(
                        message -> obstacle("refreshing it failed (" + firstLine(message) + ")"))
                .or(() -> hook)
                .or(() -> config.mode() == Materialization.RefreshMode.FULL
                        ? Optional.of(obstacle("its refresh_mode is full"))
                        : Optional.empty());
        boolean atAnyCost = config.mode() == Materialization.RefreshMode.INCREMENTAL && failure.isEmpty();
        RefreshSetup setup = staging()
                .preferringIndexes(() -> RefreshSetup.of(
                        target, model, config, planning, cache, iceberg, options, wholeQueryReason, atAnyCost));
        var signature = new DynamicState.Signature(
                Fingerprint.of(Clock.replace(
                        model.query().sql().asWritten(),
                        WarehouseEnvironment.runClocksOf(model, options, target.dialect()),
                        Clock::name)),
                model.logic().fingerprint(),
                Optional.of(settings),
                Optional.of(setup.fingerprintOf(setup.design(), target)),
                Planning.hasHooks(model)
                        || planning.writers().otherThanItsOwn(model).isPresent());
        Optional<RebuildReason> stale = hook.<RebuildReason>map(RebuildReason.Blocked::new)
                .or(() -> new Staleness(target, model, planning, setup, entry().get(), signature).find(options));
        if (atAnyCost && (stale.isPresent() || !planning.logic().isAsBuilt(model))) {
            refuseIfAlwaysRebuilt(setup);
        }
        return staging().isDryRun()
                ? foresee(setup, signature, stale)
                : publishing(setup, signature, refresh(setup).run(stale));
    }

    private void refuseIfAlwaysRebuilt(RefreshSetup setup) {
        setup.designer().obstacleAtAnySize().ifPresent(obstacle -> {
            throw new WarehouseException(
                    obstacle.location().line() > 0
                            ? obstacle.location()
                            : model.info().config().locationOf("refresh_mode"),
                    "refresh_mode is incremental, but the table would have to be rebuilt: " + obstacle.cause(),
                    (obstacle.advice().isEmpty() ? "" : obstacle.advice() + "; or ") + "set refresh_mode=\"auto\"");
        });
    }

    /** A dry run supposes that every input has changed, so that the engine binds the statements of a refresh too. */
    private Plan foresee(RefreshSetup setup, DynamicState.Signature signature, Optional<RebuildReason> stale) {
        RefreshDecision own = new RefreshPolicy(setup.design())
                .decide(RefreshFacts.ofChanged(Set.of()).staleFor(stale));
        setup.inputs()
                .forEach((id, input) -> staging()
                        .explain(input.input().name() + ": " + input.describeTracking() + "; a change "
                                + RefreshOutline.of(setup.design(), id)));
        staging().explain(stale.isPresent() ? own.describe() : "The statements below follow a change of each input.");
        Plan plan = publishing(setup, signature, refresh(setup).run(stale));
        if (stale.isEmpty() || setup.design().options().wholeQueryReason().isPresent()) {
            return plan;
        }
        try {
            staging().bindWithoutListing(() -> refresh(setup).run(Optional.empty()));
            return plan;
        } catch (DatabaseException rejected) {
            rejected.rethrowUnlessRejected();
            return plan.warning(List.of(rejectedRefresh(rejected.getMessage())));
        }
    }

    public static String rejectedRefresh(String failure) {
        return "the engine rejects a statement of its refresh, so each change will rebuild it: " + firstLine(failure);
    }

    private Refresh refresh(RefreshSetup setup) {
        return new Refresh(target, model, setup, planning, tested);
    }

    /** Such a hook would meet again the rows that it has already changed. */
    private Optional<Obstacle> writingHook() {
        return model.storage()
                .hooks()
                .all()
                .filter(hook -> hook.effects().mayWrite(target.relation()))
                .findFirst()
                .map(hook -> "its hook at " + hook.location()
                        + (hook.effects().writes(target.relation()) ? " changes its rows" : " may change its rows"))
                .or(() -> planning.writers()
                        .otherThanItsOwn(model)
                        .map(hook -> "the hook at " + hook.location() + " changes its rows"))
                .map(DynamicPlanner::obstacle);
    }

    /** Returns a fingerprint of what the query means in this session: the engine's settings, and the hooks that may change others. */
    private String sessionSettings(Function<String, List<Row>> query) {
        Row values = query.apply(target.dialect().sessionSettings()).get(0);
        return Fingerprint.of(Stream.of(
                        IntStream.range(0, values.cells().size()).mapToObj(values::text),
                        model.storage().hooks().before().stream()
                                .filter(hook -> hook.effects().changesMeaning())
                                .map(hook -> hook.sql().portableText()),
                        model.info().definition().surroundings().startStatements().stream())
                .flatMap(Function.identity())
                .toArray(String[]::new));
    }

    /** Adds the change feed and the position to the writes of a refresh. */
    private Plan publishing(RefreshSetup setup, DynamicState.Signature signature, Refresh.Result result) {
        var feed = new ChangeFeed(target.dialect(), planning, target.relation());
        ChangeFeed.Next fed;
        if (result.delta().isPresent() && setup.design().options().feedsReaders()) {
            String delta =
                    result.delta().get().net(target.dialect(), setup.columns()).query();
            fed = feed.append(model, staging().preferringIndexes(() -> staging().stage(delta)));
        } else {
            fed = result.changesRows() ? feed.restart() : feed.stay();
        }
        var next = new DynamicState(
                signature,
                result.tables(),
                setup.positions(),
                setup.clock().now(),
                fed.feed(),
                setup.iceberg().isPresent() ? setup.types().asked() : Map.of(),
                false);
        Plan written = result.plan().followedBy(fed.steps());
        Plan plan = setup.iceberg()
                .map(iceberg -> deferringPosition(written, next, setup, iceberg))
                .orElseGet(() -> written.followedBy(
                        written.steps().isEmpty() ? entry().saveIfChanged(next) : List.of(entry().save(next))));
        DynamicState.Table own = result.tables().own();
        boolean indexed = setup.design().keyOf(setup.design().root()).isPresent() || own.rows() >= INDEXED_FROM_ROWS;
        return plan.lookingUpBy(indexed ? own.lookUpColumn().stream().toList() : List.of());
    }

    /** Rows and position cannot commit together on Iceberg. The position counts as broken off until {@link Settlement} has stored it. */
    private Plan deferringPosition(Plan plan, DynamicState next, RefreshSetup setup, IcebergCache.Reader iceberg) {
        DynamicState last = entry().get();
        Optional<String> left = last.tables().own().version().map(IcebergVersion::commit);
        boolean writes = !plan.steps().isEmpty();
        if (writes || (left.isPresent() && !left.equals(iceberg.commitOf(target.relation())))) {
            iceberg.beforeWriting(target.relation(), target.holdsTable());
        } else if (next.equals(last) && !setup.design().root().hasVolatilePart()) {
            return plan;
        }
        // Without a version to differ from, only a mark can show that a write has come and its position has not.
        boolean marks = writes && left.isEmpty() && last.feed().version() > 0;
        return plan.precededBy(marks ? List.of(entry().save(last.asInterrupted())) : List.of())
                .followedBy(List.of(
                        changedMeanwhile(setup)
                                ? entry().save(next.asInterrupted())
                                : entry().defer(next.asInterrupted())));
    }

    /** Without a snapshot, an input may change between its tracking and the reading of its rows. */
    private boolean changedMeanwhile(RefreshSetup setup) {
        InputTracker used = setup.tracker();
        var tracker = new InputTracker(
                staging(),
                planning,
                InputCache.unshared(staging()),
                Optional.empty(),
                used.environment(),
                used.large());
        return !setup.changedInputs().isEmpty()
                && setup.inputs().values().stream()
                        .anyMatch(input -> !input.pinned()
                                && tracker.track(input.input(), Optional.of(input.position()))
                                        .changed());
    }

    private Positions.Entry<DynamicState> entry() {
        return planning.positions().ofDynamic(target.relation());
    }

    private StagingArea staging() {
        return target.staging();
    }

    private static Obstacle obstacle(String cause) {
        return new Obstacle(Location.NONE, cause, "");
    }

    private static String firstLine(String message) {
        return message.lines().findFirst().orElse("");
    }
}
