package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Looks;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps a table equal to its query: untouched if no input changed, by the changes where they can be followed, else in full. */
public final class DynamicPlanner {
    private static final String QUERY = "query";
    private static final String METHOD = "design";
    private static final String SETTINGS = "settings";
    private static final String LOGIC = "logic";
    private static final long INDEXED_FROM_ROWS = 10_000;

    private final BuildTarget target;
    private final Model model;
    private final Materialization.Dynamic config;
    private final Upstream upstream;
    private final Workbench bench;
    private final ChangeLog log;
    private final Position previous;
    private String settings = "";

    public DynamicPlanner(BuildTarget target, Model model, Materialization.Dynamic config, Upstream upstream) {
        this.target = target;
        this.model = model;
        this.config = config;
        this.upstream = upstream;
        this.bench = target.bench();
        this.log = new ChangeLog(bench, upstream, target.relation());
        this.previous = upstream.positions().of(target.relation());
    }

    /** The steps that drop what a table of another kind has kept in the state schema. */
    public static List<Step> dropStages(BuildTarget target, Upstream upstream) {
        return Stages.dropAll(upstream, target.dialect(), target.relation());
    }

    static WarehouseException refusal(BuildTarget target, Obstacle obstacle) {
        return new WarehouseException(
                obstacle.location().line() > 0
                        ? obstacle.location()
                        : target.node().info().config().locationOf("refresh_mode"),
                "refresh_mode is incremental, but the table would have to be rebuilt: " + obstacle.cause(),
                (obstacle.advice().isEmpty() ? "" : obstacle.advice() + "; or ") + "set refresh_mode=\"auto\"");
    }

    /** After the {@code failure} of a first attempt, the query is run just as it was written. */
    public Plan plan(RunOptions options, Optional<String> failure) {
        // What its own hooks have written is not yet there for others to see.
        Looks.Reader looks = (Upstream.hasHooks(model) ? new Looks() : upstream.looks()).reader(bench);
        Optional<Obstacle> obstacle = failure.map(message ->
                        "refreshing it failed (" + message.lines().findFirst().orElse("") + ")")
                .or(this::ownHookWrites)
                .or(() -> Optional.of("its refresh_mode is full")
                        .filter(unused -> config.mode() == Materialization.RefreshMode.FULL))
                .map(cause -> new Obstacle(Location.NONE, cause, ""));
        return bench.atOneInstant(
                upstream.manifest().inputsOf(model).stream()
                        .map(Upstream::relationOf)
                        .toList(),
                () -> {
                    settings = sessionSettings(looks);
                    RefreshSetup setup = bench.preferringIndexes(() ->
                            RefreshSetup.of(target, model, config, upstream, looks, options.largeInput(), obstacle));
                    boolean atAnyCost = config.mode() == Materialization.RefreshMode.INCREMENTAL && failure.isEmpty();
                    Optional<Obstacle> forced = setup.strategy().forcedRebuild();
                    if (atAnyCost && forced.isPresent()) {
                        throw refusal(target, forced.get());
                    }
                    explain(setup);
                    var refresh = new Refresh(target, model, setup, upstream, atAnyCost);
                    boolean afresh = bench.isDryRun()
                            || model.info().config().fullRefresh().orElse(options.fullRefresh());
                    Optional<String> reason = afresh
                            ? Optional.of("fullRefresh")
                            : ownHookWrites().or(() -> reasonToStartAfresh(setup, options));
                    if (reason.isPresent()) {
                        return settle(
                                setup,
                                refresh.rebuild(obstacle.or(() -> setup.design().root().bottomUp().stream()
                                                .flatMap(step -> step.changing().stream())
                                                .findFirst()
                                                .filter(unused -> !afresh && forced.isPresent()))
                                        .map(Obstacle::toString)
                                        .orElse(reason.get())),
                                options);
                    }
                    return refresh.isDue() ? settle(setup, refresh.run(), options) : unchanged(setup);
                });
    }

    /** Such a hook would meet again the rows that it has already changed. */
    private Optional<String> ownHookWrites() {
        return model.storage()
                .accessories()
                .hooks()
                .all()
                .filter(hook -> hook.effects().mayWrite(target.relation()))
                .findFirst()
                .map(hook -> "its hook at " + hook.location()
                        + (hook.effects().writes(target.relation()) ? " changes its rows" : " may change its rows"))
                .or(() -> upstream.otherWriterOf(model)
                        .map(hook -> "the hook at " + hook.location() + " changes its rows"));
    }

    /** A fingerprint of what the query means in this session: the engine's settings, and the hooks that may change others. */
    private String sessionSettings(Looks.Reader looks) {
        Row values = looks.query(bench.dialect().sessionSettings(), "").get(0);
        return Fingerprint.of(Stream.of(
                        IntStream.range(0, values.cells().size()).mapToObj(values::text),
                        model.storage().accessories().hooks().before().stream()
                                .filter(hook -> hook.effects().changesMeaning())
                                .map(hook -> hook.sql().portableText()),
                        model.info().definition().surroundings().startStatements().stream())
                .flatMap(Function.identity())
                .toArray(String[]::new));
    }

    /** A position without settings is from a release whose sessions were in UTC, unless a hook said otherwise. */
    private boolean hasItsSettings(RunOptions options) {
        return previous.get(SETTINGS).isEmpty()
                ? options.zones().session().equals(TimeZones.UTC)
                        && (previous.get(ChangeLog.HOOKED).isEmpty()
                                || upstream.logic().isAsBuilt(model))
                : previous.get(SETTINGS).equals(settings);
    }

    private void explain(RefreshSetup setup) {
        if (bench.isDryRun()) {
            setup.inputs()
                    .forEach((id, input) -> bench.explain(input.input().name() + ": " + input.tracking().meaning
                            + "; a change " + setup.strategy().of(id)));
            bench.explain("The statements below are those of a first build.");
        }
    }

    private Optional<String> reasonToStartAfresh(RefreshSetup setup, RunOptions options) {
        if (!target.holdsTable()
                || !target.builtAs().equals(Optional.of(model.kind()))
                || previous.get(ChangeLog.VERSION).isEmpty()) {
            return Optional.of("first build");
        }
        if (!previous.get(ChangeLog.UNSETTLED).isEmpty()) {
            return Optional.of("the last refresh broke off");
        }
        if (!previous.get(QUERY).equals(fingerprint())) {
            return Optional.of(
                    model.info().definition().isTimed() && model.logic().matches(previous.get(LOGIC))
                            ? "it reads the run's clock"
                            : "its SQL changed");
        }
        if (!hasItsSettings(options)) {
            return Optional.of("the time zone or another setting of its session changed");
        }
        if (previous.get(METHOD).isEmpty()) {
            return Optional.of("its stages are made for the first time");
        }
        if (!previous.get(METHOD).equals(setup.method())
                || previous.get(ChangeLog.HOOKED).isEmpty() == isHooked()) {
            return Optional.of("its config, or the columns, size, SQL or tracking of an input, changed");
        }
        boolean intact = bench.hasRows(target.relation(), previous.number(InputChange.ROWS))
                && Column.names(target.storedColumns()).size()
                        == setup.columns().size();
        return intact ? Optional.empty() : Optional.of("something else wrote to the table");
    }

    private boolean isHooked() {
        return Upstream.hasHooks(model) || upstream.otherWriterOf(model).isPresent();
    }

    private String fingerprint() {
        return Fingerprint.of(model.query().sql().asWritten());
    }

    private Plan unchanged(RefreshSetup setup) {
        Position next = withInputs(previous, setup).with(SETTINGS, settings);
        List<Step> steps =
                next.equals(previous) ? List.of() : List.of(upstream.positions().move(target.relation(), next));
        return indexed(new Plan(steps, Optional.empty(), OptionalLong.of(0), "unchanged", List.of()), setup, next);
    }

    private static Position withInputs(Position position, RefreshSetup setup) {
        Position all = position;
        for (InputChange input : setup.inputs().values()) {
            all = all.with(input.input().id(), input.position());
        }
        return all;
    }

    private Plan settle(RefreshSetup setup, Refresh.Result result, RunOptions options) {
        Position next = withInputs(result.position(), setup)
                .with(QUERY, fingerprint())
                .with(LOGIC, model.logic().fingerprint())
                .with(SETTINGS, settings)
                .with(METHOD, setup.method())
                .with(ChangeLog.HOOKED, isHooked() ? "true" : "");
        List<Step> steps = new ArrayList<>(result.plan().steps());
        Optional<SignedRows> handedOn = result.signed().filter(unused -> RefreshSetup.handsOn(model, upstream));
        if (handedOn.isPresent()) {
            Staged signed = bench.preferringIndexes(() -> bench.stage(
                    handedOn.get().net(bench.dialect(), setup.columns()).query()));
            ChangeLog.Next logged = log.advance(next, model, signed);
            steps.addAll(logged.steps());
            next = logged.position();
        } else {
            next = result.changesRows() ? log.restart(next) : log.stay(next);
            steps.addAll(result.changesRows() ? log.discard() : List.of());
        }
        // Where rows and position cannot commit together, a mark goes first, and a run that finds it rebuilds in full.
        if (!bench.dialect().hasTransactions()) {
            steps.add(0, upstream.positions().move(target.relation(), previous.with(ChangeLog.UNSETTLED, "true")));
            next = changedMeanwhile(setup, options) ? next.with(ChangeLog.UNSETTLED, "true") : next;
        }
        steps.add(upstream.positions().move(target.relation(), next));
        return indexed(result.plan().withSteps(steps), setup, next);
    }

    /** Without a snapshot, an input may have changed between the look at it and the reading of its rows. */
    private boolean changedMeanwhile(RefreshSetup setup, RunOptions options) {
        Looks.Reader looks = new Looks().reader(bench);
        var tracker = new InputTracker(
                bench,
                upstream,
                looks,
                new WarehouseEnvironment(bench, upstream, model, looks, true),
                options.largeInput());
        return !bench.isDryRun()
                && setup.inputs().values().stream()
                        .anyMatch(input -> !input.pinned()
                                && tracker.look(input.input(), input.position()).changed());
    }

    private Plan indexed(Plan plan, RefreshSetup setup, Position position) {
        boolean wanted = setup.design().keyOf(setup.design().root()).isPresent()
                || position.number(InputChange.ROWS) >= INDEXED_FROM_ROWS;
        return plan.lookingUpBy(Optional.of(position.get(ChangeLog.KEY)).filter(key -> wanted && !key.isEmpty()));
    }
}
