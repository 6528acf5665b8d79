package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.refresh.Restriction;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The signed rows of a join, or of a step with a subquery. */
record JoinChanges(Changes changes, Operator.Pairing step) {
    Optional<SignedRows> signed() {
        Optional<Changes.Kept> left = changes.keep(step.left());
        Optional<Changes.Kept> right = changes.keep(step.right());
        if (step instanceof Operator.Probe probe && !probe.repeatable()) {
            changes.requireRepeatable(step);
        }
        List<SignedRows> parts = new ArrayList<>();
        left.ifPresent(rows -> parts.add(over(rows.rows(), near(rows, true))));
        if (right.isPresent() && step instanceof Operator.Join join && join.isInner()) {
            parts.add(inner(join, SignedRows.added(near(right.get(), false)), right.get()));
            // The new left rows have met the new right ones twice.
            left.ifPresent(rows -> parts.add(
                    inner(join, rows.rows().negated(dialect(), changes.columnsOf(step.left())), right.get())));
        } else if (right.isPresent()) {
            parts.add(outer(left, right.get()));
        }
        return SignedRows.union(parts);
    }

    private SignedRows over(SignedRows left, String right) {
        return left.through(query -> changes.sql().over(step, List.of(query, right), true));
    }

    private SignedRows inner(Operator.Join join, SignedRows left, Changes.Kept right) {
        return new SignedRows(
                "select %s, r.%s * s.%2$s as %2$s%s"
                        .formatted(
                                changes.sql().names(join),
                                SignedRows.SIGN,
                                changes.sql()
                                        .joined(
                                                join,
                                                left.query(),
                                                right.table().selectAll())),
                left.onlyAdds() && right.onlyAdds());
    }

    /** What a left row gives depends on all the right rows that fit it, so it meets them as they are and as they were. */
    private SignedRows outer(Optional<Changes.Kept> left, Changes.Kept right) {
        if (step.equalities().isEmpty()) {
            throw new Unfollowable("a change reaches every row of a subquery or an outer join");
        }
        Operator.Equality pair = finestEquality();
        Restriction touched =
                Restriction.among(pair.left(), right.table().sql(), pair.right().column());
        SignedRows old = SignedRows.added(restricted(step.left(), touched).selectAll());
        if (left.isPresent()) {
            old = old.plus(left.get()
                    .rows()
                    .through(query -> touched.applyTo(query, dialect()))
                    .negated(dialect(), changes.columnsOf(step.left())));
        }
        Staged now = restricted(step.right(), touched.on(pair.right()));
        String before = changes.stage(changes.before(step.right(), now, right)).selectAll();
        return over(old, now.selectAll()).plus(over(old, before).negated(dialect(), changes.columnsOf(step)));
    }

    /** The rows of the other side that these may meet, and perhaps more. */
    private String near(Changes.Kept rows, boolean areLeft) {
        Operator other = areLeft ? step.right() : step.left();
        changes.requireRepeatable(other);
        if (step.equalities().isEmpty() || (step instanceof Operator.Join && isPlain(other))) {
            return changes.sql().rows(other);
        }
        Operator.Equality pair = finestEquality();
        return restricted(
                        other,
                        Restriction.among(
                                areLeft ? pair.right() : pair.left(),
                                rows.table().sql(),
                                (areLeft ? pair.left() : pair.right()).column()))
                .selectAll();
    }

    /** The one that picks out the fewest rows, where a sample of a side is quick to take. */
    private Operator.Equality finestEquality() {
        List<Operator.Equality> all = step.equalities();
        boolean ofRight = isPlain(step.right());
        if (all.size() == 1 || !(ofRight || isPlain(step.left()))) {
            return all.get(0);
        }
        List<Column> columns = all.stream()
                .map(pair -> (ofRight ? pair.right() : pair.left()).column())
                .toList();
        String rows = "(" + changes.sql().rows(ofRight ? step.right() : step.left()) + ") as side";
        return all.get(KeptTable.finest(changes.bench(), rows, columns)
                .map(columns::indexOf)
                .orElse(0));
    }

    private Staged restricted(Operator side, Restriction restriction) {
        changes.requireRepeatable(side);
        return changes.stage(changes.sql().rows(side, restriction));
    }

    /** Whether the engine will see through it to the tables, and can pick their rows by itself. */
    private boolean isPlain(Operator side) {
        return changes.sourceOf(side)
                .map(source -> source.parts().size() == 1)
                .orElseGet(() -> (side instanceof Operator.Project
                                || side instanceof Operator.Filter
                                || side instanceof Operator.Join)
                        && side.children().stream().allMatch(this::isPlain));
    }

    private Dialect dialect() {
        return changes.bench().dialect();
    }
}
