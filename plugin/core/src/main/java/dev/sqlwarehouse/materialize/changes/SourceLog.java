package dev.sqlwarehouse.materialize.changes;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.TriggerLog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.InputPosition;
import dev.sqlwarehouse.state.position.InputPosition.ByTriggers;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows a source with {@code change_tracking: triggers}. */
public record SourceLog(Planning planning, Source source, TriggerLog log) {
    /** The result is empty on an engine without triggers, and for a table that a seed or a mirror of the project writes. */
    public static Optional<SourceLog> of(Planning planning, Dialect dialect, Node input) {
        Manifest manifest = planning.manifest();
        return input instanceof Source source
                        && source.tracking() == Source.Tracking.TRIGGERS
                        && manifest.dag().parentsOf(source.id()).stream()
                                .allMatch(id -> manifest.node(id) instanceof Pipe pipe && !pipe.isMirror())
                ? dialect.triggerLog(source.relation(), nameOf(planning, source))
                        .map(log -> new SourceLog(planning, source, log))
                : Optional.empty();
    }

    /** Returns the logs that a node's build reads. */
    public static List<SourceLog> readBy(Planning planning, Dialect dialect, Node node) {
        Stream<Node> followed = Planning.isDynamic(node)
                ? planning.readInPlanning(node).stream()
                : node instanceof Model model
                        ? model.streams().stream()
                                .map(stream -> planning.manifest().node(stream.inputId()))
                        : Stream.empty();
        return followed.flatMap(input -> of(planning, dialect, input).stream()).toList();
    }

    /** Returns the logs that this project has made, and that none of its nodes reads any more. */
    public static List<Relation> unused(Planning planning, Dialect dialect) {
        Set<Relation> used = planning.manifest().all(Source.class).stream()
                .filter(source -> of(planning, dialect, source).isPresent()
                        && (!planning.dynamicReadersOf(source).isEmpty()
                                || planning.manifest().all(Model.class).stream()
                                        .flatMap(model -> model.streams().stream())
                                        .anyMatch(stream -> stream.inputId().equals(source.id()))))
                .map(source -> nameOf(planning, source))
                .collect(toSet());
        return planning
                .positions()
                .triggerLogsOf(planning.manifest().project(), planning.catalog().relations())
                .stream()
                .filter(log -> !used.contains(log))
                .toList();
    }

    private static Relation nameOf(Planning planning, Source source) {
        return planning.positions().triggerLog(planning.manifest().project(), source.relation());
    }

    public Relation relation() {
        return nameOf(planning, source);
    }

    public void install(Session session) {
        planning.cache()
                .installOnce(
                        relation(),
                        () -> log.install(session, source.info().config().locationOf("change_tracking")));
    }

    /** The result is empty where the source has to be compared, as in a sandbox, which puts no triggers on it. */
    public Optional<ChangeLog> open(StagingArea staging) {
        return log.mark(staging::query)
                .map(mark -> (from, input, columns, unused, cache) -> since(mark, from, staging, cache));
    }

    private Found since(
            TriggerLog.Mark mark, Optional<InputPosition.Progress> last, StagingArea staging, InputCache.Reader cache) {
        String generation = Fingerprint.of(
                mark.generation(), cache.versionOf(source.relation()).shape());
        Optional<ByTriggers> from = last.flatMap(progress ->
                progress instanceof ByTriggers read && read.generation().equals(generation)
                        ? Optional.of(read)
                        : Optional.empty());
        Optional<TriggerLog.Changes> changes =
                from.flatMap(read -> log.since(read.snapshot(), Delta.SIGN, staging::query));
        Optional<Long> expected = changes.map(found -> from.orElseThrow().rows() + found.net());
        long rows = expected.filter(count -> !mark.needsCount())
                .orElseGet(() -> staging.count(staging.dialect().name(source.relation())));
        var now = new ByTriggers(generation, mark.snapshot(), rows);
        if (!expected.equals(Optional.of(rows))) {
            return new Found(now, new TableChange.Unknown(RebuildReason.Event.LOG_BROKEN.of(source.name())));
        }
        TriggerLog.Changes found = changes.orElseThrow();
        return found.count() == 0
                ? new Found(from.orElseThrow(), TableChange.NONE)
                : new Found(
                        now,
                        new TableChange.Rows(new Delta(found.query(), found.count() == found.net()), found.count()));
    }

    /** Returns the steps that delete what all readers have taken, so that no deleted row lingers in the log. */
    public List<Step> trim(TriggerLog.Queries queries) {
        List<ByTriggers> read = planning.manifest().all(Source.class).stream()
                .filter(other -> other.relation().equals(source.relation()))
                .flatMap(planning::positionsIn)
                .flatMap(position -> position.progress() instanceof ByTriggers own ? Stream.of(own) : Stream.empty())
                .toList();
        return log.trim(
                read.stream().map(ByTriggers::snapshot).toList(),
                Math.max(
                        InputSizes.FEW_CHANGES,
                        read.stream().mapToLong(ByTriggers::rows).max().orElse(0) / 2),
                queries);
    }
}
