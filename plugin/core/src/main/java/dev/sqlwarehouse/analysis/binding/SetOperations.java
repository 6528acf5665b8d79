package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Measure;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Binds UNION, INTERSECT and EXCEPT. All but UNION ALL count each row on each side. */
record SetOperations(Binder binder) {
    Operator bind(Block.SetOperation set) {
        boolean union = set.operator().is("union");
        if (set.byName() || (!union && set.keepsDuplicates())) {
            throw new NotUnderstood(
                    new Expr.Literal(new Span(set.operator().start(), set.span().end()), set.operator()),
                    set.operator().name() + (set.byName() ? " by name" : " all"));
        }
        OperatorFactory operators = binder.operators();
        List<Operator> sides = (union ? branches(set) : set.parts())
                .stream().map(binder::block).toList();
        List<Column> columns = new OpaqueBlocks(binder).columnsOf(set, false);
        if (sides.stream().anyMatch(side -> side.outputs().size() != columns.size())) {
            throw new NotUnderstood(set, "columns that the engine counts in its own way");
        }
        List<Operator> converted = sides.stream()
                .<Operator>map(side -> operators.converted(side, columns))
                .toList();
        if (union) {
            var all = new Operator.Union(converted, operators.slots(columns));
            return set.keepsDuplicates() ? all : Grouping.distinct(binder, all, set);
        }
        var marked = new Operator.Union(
                List.of(marked(converted.get(0), "1", "null"), marked(converted.get(1), "null", "1")),
                operators.slots(Stream.concat(
                                columns.stream(), Collections.nCopies(2, new Column("", SqlType.INTEGER)).stream())
                        .toList()));
        List<Slot> keys = marked.outputs().subList(0, columns.size());
        List<Measure> counts = marked.outputs().stream()
                .skip(columns.size())
                .map(mark -> new Measure(
                        operators.slot(SqlType.BIGINT, ""),
                        Measure.Kind.COUNT,
                        Term.format("count(%s)", Term.of(mark))))
                .toList();
        Term condition = Term.format(
                "%s > 0 and %s " + (set.operator().is("except") ? "=" : ">") + " 0",
                Term.of(counts.get(0).slot()),
                Term.of(counts.get(1).slot()));
        return operators.project(
                new Operator.Filter(Grouping.of(binder, marked, keys, counts, set), condition),
                keys.stream().map(OperatorFactory.Named::of).toList());
    }

    private static List<Block> branches(Block.SetOperation union) {
        return union.left() instanceof Block.SetOperation inner
                        && inner.operator().is("union")
                        && inner.keepsDuplicates()
                        && !inner.byName()
                ? Stream.concat(branches(inner).stream(), Stream.of(union.right()))
                        .toList()
                : union.parts();
    }

    private Operator marked(Operator side, String... marks) {
        OperatorFactory operators = binder.operators();
        return operators.extend(
                side,
                Stream.of(marks)
                        .map(mark -> new Operator.Output(
                                operators.slot(SqlType.INTEGER, ""), operators.cast(Term.of(mark), SqlType.INTEGER)))
                        .toList());
    }
}
