package dev.sqlwarehouse.analysis.refresh;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.binding.OpaqueBlocks;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Prints steps as queries, whose columns are their used slots. */
public final class OperatorSql {
    /** The column that is 1 for a row that came, and -1 for one that went. */
    public static final String SIGN = "__wh_sign";

    private final RefreshDesign design;
    private final UsedSlots used;
    private final Dialect dialect;
    private final Function<Operator, List<String>> stored;
    private final BiFunction<Operator.Probe, String, String> probed;

    /**
     * @param stored gives the queries that together hold the rows of an input or a stage, and none for any other step
     * @param probed gives the rows that a subquery reads in the form in which it is to search them
     */
    public OperatorSql(
            RefreshDesign design,
            Dialect dialect,
            Function<Operator, List<String>> stored,
            BiFunction<Operator.Probe, String, String> probed) {
        this.design = design;
        this.used = design.used();
        this.dialect = dialect;
        this.stored = stored;
        this.probed = probed;
    }

    public String rows(Operator step) {
        List<String> parts = stored.apply(step);
        return parts.isEmpty()
                ? over(step, step.children().stream().map(this::rows).toList(), false)
                : String.join(" union all ", parts);
    }

    /** The restriction is applied as near the tables as it can be, where indexes and statistics are. */
    public String rows(Operator step, Restriction restriction) {
        List<String> parts = stored.apply(step);
        if (!parts.isEmpty()) {
            return parts.stream()
                    .map(part -> restriction.applyTo(part, dialect))
                    .collect(joining(" union all "));
        }
        List<KeyPaths.Place> places = KeyPaths.beneath(step, restriction.slot());
        String rows = over(
                step,
                step.children().stream()
                        .map(child -> places.stream()
                                .filter(place -> child.outputs().contains(place.slot()))
                                .findFirst()
                                .map(place -> rows(child, restriction.on(place.slot())))
                                .orElseGet(() -> rows(child)))
                        .toList(),
                false);
        // An opaque block may make rows for other keys from the inputs that it reads whole.
        return places.isEmpty() || step instanceof Operator.Opaque ? restriction.applyTo(rows, dialect) : rows;
    }

    /** The step over these queries in place of its children. If {@code signed}, the first child's signs are passed on. */
    public String over(Operator step, List<String> children, boolean signed) {
        String sign = signed ? ", " + SIGN : "";
        if (step instanceof Operator.Opaque opaque) {
            return opaque(opaque, children);
        }
        if (step instanceof Operator.Union union) {
            return IntStream.range(0, children.size())
                    .mapToObj(index -> branch(union, union.children().get(index), children.get(index), signed))
                    .collect(joining(" union all "));
        }
        String from = " from (" + children.get(0) + ") as r";
        if (step instanceof Operator.Join join) {
            return "select " + names(step) + sign + joined(join, children.get(0), children.get(1));
        }
        if (step instanceof Operator.Probe probe) {
            String right = probed.apply(probe, children.get(1));
            String term = probe.term().sql(gap -> "(" + right + ")");
            return probe.result().isEmpty()
                    ? "select " + names(step) + sign + from + " where " + term
                    : "select " + list(step, slot -> slot.equals(probe.result().get()) ? term : slot.name()) + sign
                            + from;
        }
        if (step instanceof Operator.Project project) {
            return "select " + computed(step, project.columns(), "") + sign + from;
        }
        if (step instanceof Operator.Window window) {
            String ties = design.breaksTies(window)
                    ? used.of(window.child()).stream()
                            .map(slot -> ", " + slot.name())
                            .collect(joining())
                    : "";
            return "select " + computed(step, window.calls(), ties) + from;
        }
        if (step instanceof Operator.Aggregate aggregate) {
            List<Operator.Output> calls = aggregate.measures().stream()
                    .map(measure -> new Operator.Output(measure.slot(), measure.call()))
                    .toList();
            // Without an aggregate or a key, there would be a row for each of the child's.
            return used.of(step).contains(Slot.ONE)
                    ? "select 1 as " + Slot.ONE.name()
                    : "select " + computed(step, calls, "") + from + groupBy(aggregate.keys());
        }
        if (step instanceof Operator.Digest digest) {
            String value = dialect.cast(
                    dialect.digest(
                            used.of(digest.child()).stream().map(Slot::column).toList()),
                    SqlType.TEXT);
            return "select " + digest.key().name() + ", " + value + " as "
                    + digest.digest().name() + from + groupBy(List.of(digest.key()));
        }
        String clause = step.terms().get(0).sql();
        String all = "select " + names(step) + sign + from;
        return step instanceof Operator.Filter ? all + " where " + clause : signed ? all : all + " " + clause;
    }

    /** One child's part of a union. */
    public String branch(Operator.Union union, Operator child, String rows, boolean signed) {
        return "select " + list(union, slot -> union.sourceOf(slot, child).name()) + (signed ? ", " + SIGN : "")
                + " from (" + rows + ") as r";
    }

    /** The FROM clause of a join, with the sides named r and s. */
    public String joined(Operator.Join join, String left, String right) {
        String condition = join.terms().isEmpty()
                ? "true"
                : join.terms().stream().map(term -> "(" + term.sql() + ")").collect(joining(" and "));
        return " from (" + left + ") as r " + join.kind().name().toLowerCase(Locale.ROOT) + " join (" + right
                + ") as s on " + condition;
    }

    public static String groupBy(List<Slot> keys) {
        return keys.isEmpty() ? "" : keys.stream().map(Slot::name).collect(joining(", ", " group by ", ""));
    }

    /** The select list that passes on the step's slots. */
    public String names(Operator step) {
        return list(step, Slot::name);
    }

    /** The select list of a step's used slots, each with its value. */
    public String list(Operator step, Function<Slot, String> value) {
        return used.of(step).stream()
                .map(slot -> {
                    String sql = slot.equals(Slot.ONE) ? "1" : value.apply(slot).strip();
                    return sql.equals(slot.name()) ? sql : sql + " as " + slot.name();
                })
                .collect(joining(", "));
    }

    private String computed(Operator step, List<Operator.Output> outputs, String ties) {
        Map<Slot, Term> terms = outputs.stream().collect(toMap(Operator.Output::slot, Operator.Output::term));
        return list(
                step,
                slot -> Optional.ofNullable(terms.get(slot))
                        .map(term -> term.sql(gap -> ties))
                        .orElse(slot.name()));
    }

    private String opaque(Operator.Opaque opaque, List<String> children) {
        var text = new StringBuilder(opaque.around().get(0));
        for (int index = 0; index < children.size(); index++) {
            Operator child = opaque.children().get(index);
            text.append(renamed(children.get(index), child.outputs(), OpaqueBlocks.namedColumns(child)))
                    .append(opaque.around().get(index + 1));
        }
        return "select " + names(opaque) + " from " + SqlText.nested(text.toString())
                + opaque.outputs().stream().map(Slot::name).collect(joining(", ", " as r(", ")"));
    }

    /** The same rows with these names for the slots. */
    public String renamed(String rows, List<Slot> slots, List<Column> columns) {
        return renamed(rows, slots, columns, false);
    }

    public String renamed(String rows, List<Slot> slots, List<Column> columns, boolean signed) {
        return IntStream.range(0, slots.size())
                .mapToObj(index -> (slots.get(index).equals(Slot.ONE)
                                ? "1"
                                : slots.get(index).name()) + " as " + dialect.name(columns.get(index)))
                .collect(joining(", ", "select ", (signed ? ", " + SIGN : "") + " from (" + rows + ") as r"));
    }
}
