package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.Restriction;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out the delta of a join, or of an operator with a subquery. */
record JoinDelta(Deltas deltas, Operator.Binary operator) {
    Optional<Delta> delta() {
        Optional<Deltas.Kept> left = deltas.keep(operator.left());
        Optional<Deltas.Kept> right = deltas.keep(operator.right());
        if (operator instanceof Operator.Apply apply && !apply.repeatable()) {
            deltas.requireRepeatable(operator);
        }
        if (operator instanceof Operator.Join join && join.kind() == From.Kind.FULL) {
            return full(left, right);
        }
        List<Delta> parts = new ArrayList<>();
        left.ifPresent(rows -> parts.add(over(rows.rows(), near(rows, true))));
        if (right.isPresent() && operator instanceof Operator.Join join && join.isInner()) {
            parts.add(inner(join, Delta.added(near(right.get(), false)), right.get()));
            // The new left rows have met the new right ones twice.
            left.ifPresent(rows -> parts.add(
                    inner(join, rows.rows().negated(dialect(), deltas.columnsOf(operator.left())), right.get())));
        } else if (right.isPresent()) {
            parts.add(outer(left, right.get()));
        }
        return Delta.union(parts);
    }

    private Delta over(Delta left, String right) {
        return left.through(query -> deltas.sql().over(operator, List.of(query, right), true));
    }

    private Delta inner(Operator.Join join, Delta left, Deltas.Kept right) {
        return new Delta(
                "select %s, r.%s * s.%2$s as %2$s%s"
                        .formatted(
                                deltas.sql().names(join),
                                Delta.SIGN,
                                deltas.sql()
                                        .joined(
                                                join,
                                                left.query(),
                                                right.table().selectAll())),
                left.onlyAdds() && right.onlyAdds());
    }

    /** What a left row gives depends on all the right rows that fit it, so it meets them as they are and as they were. */
    private Delta outer(Optional<Deltas.Kept> left, Deltas.Kept right) {
        if (operator.equalities().isEmpty()) {
            throw new NoDelta(RebuildReason.Plain.REACHES_ALL_ROWS);
        }
        Operator.Equality pair = finestEquality();
        Restriction touched =
                Restriction.among(pair.left(), right.table().sql(), pair.right().column());
        Delta old = Delta.added(restricted(operator.left(), touched).selectAll());
        if (left.isPresent()) {
            old = old.plus(left.get()
                    .rows()
                    .through(query -> touched.applyTo(query, dialect()))
                    .negated(dialect(), deltas.columnsOf(operator.left())));
        }
        Staged now = restricted(operator.right(), touched.on(pair.right()));
        String before =
                deltas.stage(deltas.before(operator.right(), now, right)).selectAll();
        return over(old, now.selectAll()).plus(over(old, before).negated(dialect(), deltas.columnsOf(operator)));
    }

    /** Joins the rows of both sides that have a changed value of the join's key, as they are and as they were. */
    private Optional<Delta> full(Optional<Deltas.Kept> left, Optional<Deltas.Kept> right) {
        Operator.Equality pair = finestEquality();
        List<String> values = Stream.concat(
                        left.stream()
                                .map(rows -> "select " + pair.left().name() + " from "
                                        + rows.table().sql()),
                        right.stream()
                                .map(rows -> "select " + pair.right().name() + " from "
                                        + rows.table().sql()))
                .toList();
        if (values.isEmpty()) {
            return Optional.empty();
        }
        Restriction touched = Restriction.among(
                pair.left(),
                KeySet.of(deltas, values, pair.left().column()).table().sql(),
                pair.left().column());
        Versions ofLeft = versions(operator.left(), touched, left);
        Versions ofRight = versions(operator.right(), touched.on(pair.right()), right);
        return Optional.of(Delta.added(deltas.sql().over(operator, List.of(ofLeft.now(), ofRight.now()), false))
                .plus(Delta.removed(deltas.sql().over(operator, List.of(ofLeft.before(), ofRight.before()), false))));
    }

    private record Versions(String now, String before) {}

    /** A row whose key is NULL meets no other, so of those only the changed ones count. */
    private Versions versions(Operator side, Restriction touched, Optional<Deltas.Kept> changed) {
        deltas.requireRepeatable(side);
        String alone = changed.map(rows -> " union all " + rows.rows().positive(dialect(), deltas.columnsOf(side))
                        + " and " + touched.slot().name() + " is null")
                .orElse("");
        Staged now = deltas.stage("select * from (" + deltas.sql().rows(side, touched) + ") as r" + alone);
        return new Versions(
                now.selectAll(),
                changed.map(rows -> deltas.stage(deltas.before(side, now, rows)))
                        .orElse(now)
                        .selectAll());
    }

    /** Returns the rows of the other side that these may meet, and perhaps more. */
    private String near(Deltas.Kept rows, boolean areLeft) {
        Operator other = areLeft ? operator.right() : operator.left();
        deltas.requireRepeatable(other);
        if (operator.equalities().isEmpty() || (operator instanceof Operator.Join && isPlain(other))) {
            return deltas.sql().rows(other);
        }
        Operator.Equality pair = finestEquality();
        Restriction near = Restriction.among(
                areLeft ? pair.right() : pair.left(),
                rows.table().sql(),
                (areLeft ? pair.left() : pair.right()).column());
        return deltas.reuse(deltas.sql().rows(other, near), 1).selectAll();
    }

    /** Returns the equality that picks out the fewest rows, where a sample of a side is quick to take. */
    private Operator.Equality finestEquality() {
        List<Operator.Equality> all = operator.equalities();
        boolean ofRight = isPlain(operator.right());
        if (all.size() == 1 || !(ofRight || isPlain(operator.left()))) {
            return all.get(0);
        }
        List<Column> columns = all.stream()
                .map(pair -> (ofRight ? pair.right() : pair.left()).column())
                .toList();
        String rows = "(" + deltas.sql().rows(ofRight ? operator.right() : operator.left()) + ") as side";
        return all.get(KeyChecks.finest(deltas.staging(), rows, columns)
                .map(columns::indexOf)
                .orElse(0));
    }

    private Staged restricted(Operator side, Restriction restriction) {
        deltas.requireRepeatable(side);
        return deltas.stage(deltas.sql().rows(side, restriction));
    }

    /** Returns whether the engine will see through it to the tables, and can pick their rows by itself. */
    private boolean isPlain(Operator side) {
        return deltas.sourceOf(side)
                .map(source -> source.parts().size() == 1)
                .orElseGet(() -> (side instanceof Operator.Project
                                || side instanceof Operator.Filter
                                || side instanceof Operator.Join)
                        && side.children().stream().allMatch(this::isPlain));
    }

    private Dialect dialect() {
        return deltas.staging().dialect();
    }
}
