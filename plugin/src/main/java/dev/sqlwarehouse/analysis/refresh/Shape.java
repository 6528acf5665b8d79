package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How a query makes its rows, with every name resolved. A CTE that is read twice is one shape in two places, so shapes
 * are compared by identity.
 */
public sealed interface Shape {
    /** In lower case; empty for a column that the engine will name. */
    List<String> columns();

    /** Whether {@link #columns} is known to be complete and in order. */
    boolean regular();

    /** The shapes that it reads. */
    List<Shape> parts();

    /** One mention of a table. */
    record Table(Relation relation, List<String> columns) implements Shape {
        @Override
        public boolean regular() {
            return true;
        }

        @Override
        public List<Shape> parts() {
            return List.of();
        }
    }

    /** A UNION, INTERSECT or EXCEPT, or one branch under other column names. */
    record Combination(List<String> columns, List<Shape> parts, boolean keepsAll) implements Shape {
        @Override
        public boolean regular() {
            return parts.stream().allMatch(Shape::regular);
        }
    }

    /** Rows that may each depend on anything in {@code parts}. */
    record Opaque(List<String> columns, boolean regular, List<Shape> parts, String why) implements Shape {}

    /** One SELECT. It {@code collapses} if a row of it may stem from several rows of its FROM clause. */
    record Block(
            List<Output> outputs,
            boolean regular,
            List<Input> inputs,
            List<Link> links,
            List<List<Term>> partitions,
            Set<Slot> groupedBy,
            List<Subquery> subqueries,
            boolean collapses,
            Optional<String> obstacle)
            implements Shape {
        @Override
        public List<String> columns() {
            return outputs.stream().map(Output::name).toList();
        }

        @Override
        public List<Shape> parts() {
            return Stream.concat(
                            inputs.stream().map(Input::shape),
                            subqueries.stream().map(Subquery::shape))
                    .toList();
        }
    }

    /** An item of a FROM clause; an {@code optional} one may be missing from a row, by an outer join. */
    record Input(String alias, Shape shape, boolean optional) {}

    /** A column of one of a block's inputs. */
    record Slot(int input, int column) {}

    /** A value computed from a single column of a single row. */
    record Term(Slot slot, Formula formula) {}

    /** {@code reads} are the columns that it is computed from; {@code whole} says that there are no others. */
    record Output(String name, Optional<Term> term, Set<Slot> reads, boolean whole) {}

    /** Only rows whose {@code to} equals {@code from} can matter to a row of the block. */
    record Link(Slot from, Slot to) {}

    /** A query within an expression. Its links lead from the block's columns to its own inputs'. */
    record Subquery(Shape shape, List<Link> links) {}
}
