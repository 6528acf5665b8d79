package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.RebuildReason.Event;
import dev.sqlwarehouse.analysis.refresh.RebuildReason.Plain;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Surroundings;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.IcebergCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.state.NodeLogic;
import dev.sqlwarehouse.state.position.DynamicState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the one thing, if any, for which a dynamic table's stored rows are no starting point, whatever its inputs did. */
record Staleness(
        BuildTarget target,
        Model model,
        Planning planning,
        RefreshSetup setup,
        DynamicState last,
        DynamicState.Signature now) {
    private static final List<String> SESSION_KEYS =
            List.of(Surroundings.TIME_ZONE, Surroundings.START_STATEMENTS, NodeLogic.HOOKS);
    private static final List<String> DESIGN_KEYS = List.of("refresh_mode", "refresh_key", "properties");

    Optional<RebuildReason> find(RunOptions options) {
        DynamicState.Signature before = last.signature();
        if (model.info().config().fullRefresh().orElse(options.fullRefresh())) {
            return Optional.of(Plain.REQUESTED);
        }
        if (!target.holdsOwnTable() || last.feed().version() == 0) {
            return Optional.of(Plain.FIRST_BUILD);
        }
        if (last.interrupted()) {
            return Optional.of(Plain.INTERRUPTED);
        }
        if (!before.query().equals(now.query())) {
            return Optional.of(
                    model.info().definition().isTimed() && model.logic().matches(before.logic())
                            ? Plain.CLOCK_MOVED
                            : Plain.SQL_CHANGED);
        }
        if (!hasItsSettings(options)) {
            return Optional.of(changedKey(SESSION_KEYS).orElse(Plain.SETTINGS_CHANGED));
        }
        if (before.design().isEmpty()) {
            return Optional.of(Plain.NO_AUXILIARY_YET);
        }
        if (before.hooked() != now.hooked()) {
            return Optional.of(now.hooked() ? Plain.HOOK_ADDED : Plain.HOOK_REMOVED);
        }
        if (!before.design().equals(now.design())) {
            return Optional.of(designChange());
        }
        return isIntact()
                ? Optional.empty()
                : Optional.of(last.tables().own().version().isPresent() ? Plain.NOT_AS_LEFT : Plain.TAMPERED);
    }

    private boolean isIntact() {
        Optional<IcebergVersion> left = last.tables().own().version();
        if (setup.iceberg().isEmpty() || left.isEmpty()) {
            return target.staging()
                            .hasRows(target.relation(), last.tables().own().rows())
                    && hasItsColumns();
        }
        IcebergCache.Reader iceberg = setup.iceberg().get();
        return iceberg.commitOf(target.relation()).equals(left.map(IcebergVersion::commit))
                || (iceberg.isAsLeft(target.relation(), left.get()) && hasItsColumns());
    }

    private boolean hasItsColumns() {
        return target.storedColumns().size() == setup.columns().size();
    }

    /** A position without settings is from a release whose sessions were in UTC, unless a hook said otherwise. */
    private boolean hasItsSettings(RunOptions options) {
        return last.signature().settings().isPresent()
                ? last.signature().settings().equals(now.settings())
                : options.zones().session().equals(TimeZones.UTC)
                        && (!last.signature().hooked() || planning.logic().isAsBuilt(model));
    }

    private Optional<RebuildReason> changedKey(List<String> keys) {
        return planning.logic().changedKey(model, keys, target.staging()).map(Event.CONFIG_CHANGED::of);
    }

    /** Only a fingerprint of the design is stored, so each thing that goes into it is looked at in turn. */
    private RebuildReason designChange() {
        return changedKey(DESIGN_KEYS)
                .or(() -> setup.inputs().values().stream()
                        .flatMap(input -> layoutChange(input).stream())
                        .findFirst())
                .or(this::readerChange)
                .or(this::sizeChange)
                .or(this::viewChange)
                .or(() -> Optional.<RebuildReason>of(Plain.CLOCK_MOVED)
                        .filter(reason -> model.info().definition().isTimed()))
                .orElseGet(() -> target.storedColumns().equals(setup.columns())
                        ? Plain.DESIGN_CHANGED
                        : Plain.OWN_COLUMNS_CHANGED);
    }

    private Optional<RebuildReason> layoutChange(InputChange input) {
        return last.input(input.input().id())
                .filter(before -> !before.method().equals(input.position().method()))
                .map(before -> before.tracking() != input.position().tracking()
                        ? Event.TRACKING_CHANGED
                        : setup.tracker().hadAnotherCursor(input.input(), before)
                                ? Event.CURSOR_CHANGED
                                : Event.COLUMNS_CHANGED)
                .map(event -> event.of(input.input().name()));
    }

    private Optional<RebuildReason> readerChange() {
        RefreshDesign design = setup.design();
        boolean feeds = design.options().feedsReaders();
        RefreshDesign other = RefreshDesign.of(
                design.root(), design.sizes(), design.options().feedingReaders(!feeds), target.dialect());
        return last.signature().design().equals(Optional.of(setup.fingerprintOf(other, target)))
                ? Optional.of(feeds ? Plain.READER_ADDED : Plain.READER_REMOVED)
                : Optional.empty();
    }

    private Optional<RebuildReason> sizeChange() {
        if (!last.inputs().keySet().equals(setup.inputs().keySet())) {
            return Optional.empty();
        }
        InputSizes sizes = setup.design().sizes();
        InputSizes before = RefreshSetup.sizesOf(
                setup.inputs().values(),
                input -> last.input(input.input().id()).orElseThrow().progress().rows(),
                sizes.large());
        return setup.inputs().keySet().stream()
                .filter(id -> before.isSmall(id) != sizes.isSmall(id) || before.isTiny(id) != sizes.isTiny(id))
                .findFirst()
                .map(id -> ((before.isSmall(id) && !sizes.isSmall(id)) || (before.isTiny(id) && !sizes.isTiny(id))
                                ? Event.INPUT_GREW
                                : Event.INPUT_SHRANK)
                        .of(nameOf(id)));
    }

    /** A view that this run builds from other SQL is the likeliest cause, and after it one that was built since the table. */
    private Optional<RebuildReason> viewChange() {
        Optional<RebuildReason> edited = planning.readInPlanning(model).stream()
                .filter(node -> node.kind() == NodeKind.VIEW && planning.logic().mayHaveChangedUnder(node, model))
                .min(Comparator.comparing(planning.logic()::isAsBuilt))
                .map(view -> Event.VIEW_CHANGED.of(view.name()));
        return edited.or(
                        () -> missingFrom(last.inputs().keySet(), setup.inputs().keySet())
                                .map(Event.INPUT_ADDED::of))
                .or(() -> missingFrom(setup.inputs().keySet(), last.inputs().keySet())
                        .map(Event.INPUT_REMOVED::of));
    }

    private Optional<String> missingFrom(Set<String> known, Set<String> ids) {
        return ids.stream().filter(id -> !known.contains(id)).findFirst().map(this::nameOf);
    }

    private String nameOf(String id) {
        return planning.manifest().nodes().containsKey(id)
                ? planning.manifest().node(id).name()
                : id;
    }
}
