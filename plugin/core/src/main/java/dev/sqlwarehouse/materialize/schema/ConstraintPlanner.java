package dev.sqlwarehouse.materialize.schema;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.config.Constraint;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.AppliedConstraints;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds {@code rows}, which a plan would leave in a relation, to its constraints: by the engine where it can, and else by a query first. */
public record ConstraintPlanner(BuildTarget target, Positions positions, String rows) {

    public Plan addTo(Plan plan) {
        List<Constraint> declared = target.node().storage().contract().constraints();
        Positions.Entry<AppliedConstraints> entry = positions.constraints(target.relation());
        AppliedConstraints recorded = entry.get();
        if (declared.isEmpty() && recorded.equals(AppliedConstraints.NONE)) {
            return plan;
        }
        List<Column> columns = target.staging().describe("select * from " + rows + " as t");
        Map<Attachment, String> wanted = new TreeMap<>();
        declared.stream().filter(this::isEnforced).forEach(rule -> wanted.putAll(clauses(rule, columns)));
        String digest = Fingerprint.of(
                StoredText.list(declared.stream().map(Constraint::describe).toList()));
        AppliedConstraints next =
                declared.isEmpty() ? AppliedConstraints.NONE : new AppliedConstraints(wanted, Optional.of(digest));
        if (plan.steps().isEmpty() && next.equals(recorded) && !target.staging().isDryRun()) {
            return plan;
        }

        // The engine checks only the rows that are written, but names just one.
        boolean wholeTable = !next.equals(recorded)
                || target.staging().isDryRun()
                || plan.steps().stream().anyMatch(Step.Replace.class::isInstance);
        var problems = new Problems();
        declared.stream()
                .filter(rule -> wholeTable || !isEnforced(rule))
                .forEach(rule -> breaches(rule, columns, declared)
                        .ifPresent(found -> problems.add(
                                rule.location(),
                                "the constraint " + rule.describe() + " does not hold for " + found
                                        + "; nothing was written",
                                "mend the rows, or the constraint")));
        problems.throwIfAny();

        Set<Attachment> outdated = new TreeSet<>(recorded.clauses().keySet());
        outdated.removeIf(name -> Objects.equals(recorded.clauses().get(name), wanted.get(name)));
        List<Step> steps = new ArrayList<>(plan.steps());
        if (!outdated.isEmpty() && target.holdsTable()) {
            steps.add(0, new Step.DropAttachments(target.relation(), outdated));
        }
        if (!wanted.isEmpty()) {
            steps.add(new Step.Constrain(target.relation(), wanted));
        }
        steps.addAll(entry.saveIfChanged(next));
        return plan.withSteps(steps);
    }

    // A real foreign key would keep the table that it refers to from being rebuilt.
    private boolean isEnforced(Constraint rule) {
        return target.dialect().addsConstraints()
                && target.node().kind() != NodeKind.VIEW
                && rule.type() != Constraint.Type.FOREIGN_KEY;
    }

    /** Returns each clause of ALTER TABLE, by the attachment that it makes. */
    private Map<Attachment, String> clauses(Constraint rule, List<Column> all) {
        Dialect dialect = target.dialect();
        List<Column> columns = target.columnsNamed("constraints", rule.columns(), all);
        Map<Attachment, String> clauses = new HashMap<>();
        if (rule.type() == Constraint.Type.NOT_NULL || rule.type() == Constraint.Type.PRIMARY_KEY) {
            columns.forEach(column -> clauses.put(
                    Attachment.Kind.NOT_NULL.named(column.name()), "alter " + dialect.name(column) + " set not null"));
        }
        if (rule.type() != Constraint.Type.NOT_NULL) {
            String name = rule.nameOn(target.relation());
            clauses.put(
                    Attachment.Kind.CONSTRAINT.named(name),
                    "add constraint " + dialect.quote(name) + " "
                            + (rule.type() == Constraint.Type.CHECK
                                    ? "check " + SqlText.nested(rule.expression())
                                    : (rule.type() == Constraint.Type.UNIQUE ? "unique (" : "primary key (")
                                            + dialect.names("", columns)
                                            + (mayChangeHands(columns) ? ") deferrable" : ")")));
        }
        return clauses;
    }

    /** Returns whether a merge can pass a value from one row to another, so that the key holds only once the statement has ended. */
    private boolean mayChangeHands(List<Column> key) {
        return target.node() instanceof Model model
                && model.materialization() instanceof Materialization.Incremental incremental
                && incremental.strategy() == Materialization.Strategy.MERGE
                && incremental.key().columns().stream()
                        .anyMatch(name -> Column.find(key, name).isEmpty());
    }

    private Optional<String> breaches(Constraint rule, List<Column> all, List<Constraint> declared) {
        List<Column> columns = target.columnsNamed("constraints", rule.columns(), all);
        String present = columns.stream()
                .map(column -> "s." + target.dialect().name(column) + " is not null")
                .collect(Collectors.joining(" and "));
        List<Column> shown = Stream.concat(
                        declared.stream()
                                .filter(other -> other.type() == Constraint.Type.PRIMARY_KEY)
                                .flatMap(key -> target.columnsNamed("constraints", key.columns(), all).stream()),
                        columns.isEmpty() || rule.type() == Constraint.Type.NOT_NULL
                                ? Stream.concat(all.stream().limit(1), columns.stream())
                                : columns.stream())
                .distinct()
                .toList();
        Function<String, Optional<String>> rowsWhere =
                condition -> KeyChecks.sample(target.staging(), rows, shown, condition);
        Supplier<Optional<String>> duplicates = () -> KeyChecks.duplicates(
                target.staging(), "(select * from " + rows + " as s where " + present + ")", columns);
        return switch (rule.type()) {
            case NOT_NULL -> rowsWhere.apply("not (" + present + ")");
            case UNIQUE -> duplicates.get();
            case PRIMARY_KEY -> rowsWhere.apply("not (" + present + ")").or(duplicates);
            case CHECK -> rowsWhere.apply("not " + SqlText.nested(rule.expression()));
            case FOREIGN_KEY -> rowsWhere.apply(present + " and not " + hasParent(rule, columns));
        };
    }

    private String hasParent(Constraint rule, List<Column> columns) {
        String parent = rule.expression().isEmpty() ? rows : rule.expression();
        List<Column> theirs = target.staging().describe("select * from " + parent + " as t");
        return IntStream.range(0, columns.size())
                .mapToObj(index -> {
                    String name = rule.toColumns().get(index);
                    Column column = Column.find(theirs, name)
                            .orElseThrow(() -> new WarehouseException(
                                    rule.location(),
                                    "the foreign key refers to a column '" + name + "' that is not there",
                                    Spelling.suggest(name, Column.names(theirs), "")));
                    return "parent." + target.dialect().name(column) + " = s."
                            + target.dialect().name(columns.get(index));
                })
                .collect(Collectors.joining(" and ", "exists (select 1 from " + parent + " as parent where ", ")"));
    }
}
