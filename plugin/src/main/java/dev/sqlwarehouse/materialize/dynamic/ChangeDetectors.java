package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.refresh.RefreshAnalysis;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.dynamic.ChangeDetector.Change;
import dev.sqlwarehouse.materialize.dynamic.ChangeDetector.Reading;
import dev.sqlwarehouse.materialize.incremental.AppendCursor;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Picks, for each input of a dynamic table, the cheapest feed that is exact. */
final class ChangeDetectors {
    /** A feed, and a word for its kind, since positions of different kinds cannot be compared. */
    record Chosen(String method, ChangeDetector feed) {}

    private final BuildTarget target;
    private final Upstream upstream;
    private final Workbench bench;
    private final Map<Relation, List<Column>> described = new HashMap<>();

    ChangeDetectors(BuildTarget target, Upstream upstream) {
        this.target = target;
        this.upstream = upstream;
        this.bench = target.bench();
    }

    List<Column> columnsOf(Node input) {
        return described.computeIfAbsent(
                Upstream.relationOf(input), relation -> bench.describe("select * from " + sqlOf(input)));
    }

    Map<Relation, List<String>> columnNames(List<Node> inputs) {
        Map<Relation, List<String>> names = new HashMap<>();
        inputs.forEach(input -> names.put(Upstream.relationOf(input), Column.names(columnsOf(input))));
        return names;
    }

    /** {@code key} is the SQL for a row's key, where the input has one. */
    Chosen choose(Node input, Optional<String> key) {
        Optional<Unfolded> unfolded = unfold(input);
        if (unfolded.isPresent()) {
            return new Chosen("cursor " + unfolded.get().signature(), from -> readAppended(unfolded.get(), key, from));
        }
        ChangeDetector compare = key.<ChangeDetector>map(sql ->
                        new DigestComparison(bench, upstream, sideTable(input), sqlOf(input), columnsOf(input), sql))
                .orElse(from -> readWhole(input, from));
        if (!Upstream.isDynamic(input)) {
            return new Chosen("compare", compare);
        }
        var parent = new ChangeLog(bench, upstream.positions(), Upstream.relationOf(input));
        return key.filter(parent::isKeyedBy).isPresent()
                ? new Chosen("handed on", from -> parent.keysSince(from, input.name()))
                : new Chosen("compare on change", from -> parent.unlessUnchanged(from, compare));
    }

    private Reading readWhole(Node input, Position from) {
        Supplier<String> digest =
                () -> bench.query("select " + bench.dialect().digest(columnsOf(input)) + " from " + sqlOf(input))
                        .get(0)
                        .text(0);
        Position now = Position.NONE.with("digest", digest.get());
        return new Reading(now, now.equals(from) ? Change.NONE : new Change.Unknown(changedWithoutKey(input)));
    }

    private static String changedWithoutKey(Node input) {
        return input.name() + " changed, and its rows cannot be traced to keys";
    }

    /**
     * An input seen as one append-only source passed row by row through views. {@code rows} gives the input's rows for a
     * stand-in of the source; {@code others} are the rest of what the views read.
     */
    private record Unfolded(
            Node source, String cursor, UnaryOperator<String> rows, List<Node> others, String signature) {}

    private Optional<Unfolded> unfold(Node input) {
        Optional<String> cursor = upstream.cursorOf(input);
        if (cursor.isPresent()) {
            return Optional.of(new Unfolded(input, cursor.get(), UnaryOperator.identity(), List.of(), cursor.get()));
        }
        return upstream.asCurrentView(input).flatMap(this::unfoldView);
    }

    private Optional<Unfolded> unfoldView(Model view) {
        List<Node> parents = upstream.inputsOf(view);
        Sql sql = view.query().sql();
        for (Node parent : parents) {
            Relation relation = Upstream.relationOf(parent);
            Optional<Unfolded> inner = unfold(parent)
                    .filter(found -> RefreshAnalysis.isRowWise(sql.text(), columnNames(parents), relation));
            if (inner.isPresent()) {
                Unfolded found = inner.get();
                return Optional.of(new Unfolded(
                        found.source(),
                        found.cursor(),
                        source -> SqlText.nested(
                                sql.fill(Map.of(parent.id(), found.rows().apply(source)))),
                        Stream.concat(
                                        found.others().stream(),
                                        parents.stream()
                                                .filter(other -> !other.id().equals(parent.id())))
                                .toList(),
                        Fingerprint.of(found.signature(), sql.asWritten())));
            }
        }
        return Optional.empty();
    }

    private Reading readAppended(Unfolded input, Optional<String> key, Position from) {
        Node source = input.source();
        AppendCursor.Advance advance = AppendCursor.on(bench, source, input.cursor(), columnsOf(source))
                .advance(from);
        Position position = advance.position();
        Change change = Change.NONE;
        for (Node other : input.others()) {
            Reading reading = readWhole(other, from.nested(other.id()));
            position = position.with(other.id(), reading.position());
            change = reading.change() instanceof Change.Unknown ? reading.change() : change;
        }
        if (advance.drift() != 0) {
            change = new Change.Unknown("rows of " + source.name() + " were deleted, or added behind its cursor");
        } else if (change.equals(Change.NONE) && advance.addedRows() > 0) {
            change = key.<Change>map(sql -> new Change.Keys(keysOf(input, advance.added(), sql)))
                    .orElse(new Change.Unknown(changedWithoutKey(source)));
        }
        return new Reading(position, change);
    }

    // The source's statistics predate its newest rows, so a view's joins would be planned for none of them.
    private String keysOf(Unfolded input, String added, String key) {
        String rows = input.others().isEmpty()
                ? added
                : bench.stage("select * from " + added + " as r").sql();
        return "select " + key + " from " + input.rows().apply(rows) + " as r";
    }

    private Relation sideTable(Node input) {
        return upstream.positions().sideTable(target.relation(), "digests of " + input.id());
    }

    private String sqlOf(Node input) {
        return bench.dialect().name(Upstream.relationOf(input));
    }
}
