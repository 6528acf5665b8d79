package dev.sqlwarehouse.report.change;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.change.BuildPlan;
import dev.sqlwarehouse.change.Change;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.report.Json;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.NodeLogic;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Prints a plan, with what stands in a build's way first. */
public record PlanReport(BuildPlan plan) implements Report {
    @Override
    public void write(Document document) {
        document.title(Line.of("Plan for %s: " + summary(), plan.schema()));
        messages(document, "The build would be refused", plan.refusals());
        section(
                document,
                "Stored rows that would be discarded",
                plan.rebuilds().stream()
                        .map(rebuild -> Line.of(
                                "%s has " + Spelling.count(rebuild.rows(), "row") + ": %s",
                                rebuild.node().name(),
                                rebuild.reason()))
                        .toList());
        List<Line> old = plan.entries().stream()
                .filter(entry -> entry.rowsOnOldLogic().isPresent())
                .map(PlanReport::oldLogic)
                .toList();
        section(document, "Stored rows that would keep old logic", old);
        plan.entries().stream()
                .filter(entry -> entry.change().kind() != Change.Kind.REACHED)
                .forEach(entry -> own(document, entry));
        section(
                document,
                "Reached",
                plan.entries().stream()
                        .filter(entry -> entry.change().kind() == Change.Kind.REACHED)
                        .flatMap(PlanReport::reached)
                        .toList());
        section(
                document,
                "New or changed pipes",
                plan.pipes().stream().map(pipe -> Line.of("%s", pipe.name())).toList());
        section(
                document,
                "No longer defined",
                plan.removed().stream()
                        .map(owner -> Line.of(
                                "%s (" + owner.kind() + ") stays"
                                        + (owner.kind().keepsHistory()
                                                ? " with its history; if it has a new name, give that renamed_from"
                                                : " until it is pruned"),
                                owner.relation().toString()))
                        .toList());
        if (!plan.tests().isEmpty()) {
            section(document, "New or changed tests", List.of(Line.listing(names(plan.tests()))));
        }
        messages(document, "Warnings", plan.warnings());
    }

    private String summary() {
        Stream<String> counts = Stream.concat(
                Stream.of(Change.Kind.values()).map(kind -> countOf(kind) + " " + word(kind)),
                Stream.of(
                        plan.pipes().size() + (plan.pipes().size() == 1 ? " pipe" : " pipes"),
                        plan.rebuilds().size() + " to rebuild",
                        plan.removed().size() + " removed"));
        String said = counts.filter(count -> !count.startsWith("0 ")).collect(joining(", "));
        return (said.isEmpty() ? "no changes" : said) + "; " + plan.unchanged() + " unchanged";
    }

    private long countOf(Change.Kind kind) {
        return plan.entries().stream()
                .filter(entry -> entry.change().kind() == kind)
                .count();
    }

    private static String word(Change.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    private static void section(Document document, String heading, List<Line> items) {
        if (!items.isEmpty()) {
            document.heading(Line.of(heading));
            document.list(items);
        }
    }

    private static void messages(Document document, String heading, List<BuildPlan.Message> messages) {
        if (!messages.isEmpty()) {
            document.heading(Line.of(heading));
            document.code("text", messages.stream().map(BuildPlan.Message::text).toList());
        }
    }

    private static Line oldLogic(BuildPlan.Entry entry) {
        Buildable node = entry.change().node();
        return Line.of(
                "%s has " + Spelling.count(entry.rowsOnOldLogic().orElseThrow(), "row") + "; "
                        + (node instanceof Snapshot
                                ? "its versions stay as they are, and a value that differs may start a new one"
                                : ((Model) node).streams().isEmpty()
                                        ? "-DfullRefresh rebuilds them"
                                        : "it cannot read its stream's changes again"),
                node.name());
    }

    private static void own(Document document, BuildPlan.Entry entry) {
        Change change = entry.change();
        document.heading(Line.of(
                "%s (" + change.node().kind() + "): " + word(change.kind()),
                change.node().name()));
        List<Line> facts = new ArrayList<>();
        entry.renamedFrom().ifPresent(former -> facts.add(Line.of("is renamed from %s", former.toString())));
        if (change.kind() == Change.Kind.UNFINISHED) {
            facts.add(Line.of("an earlier change, in it or above it, has not yet been built with its tests passing"));
        } else if (change.kind() == Change.Kind.CHANGED) {
            facts.add(
                    change.before().isPresent()
                            ? effect(change)
                            : Line.of("its last build kept no record of its SQL, so any row may differ"));
        }
        entry.columns().stream().map(ColumnLines::of).forEach(facts::add);
        diffOf(change)
                .map(SqlDiff::config)
                .orElse(Map.of())
                .forEach((key, values) -> facts.add(
                        values.get(0).isEmpty()
                                ? Line.of("sets %s to %s", key, values.get(1))
                                : values.get(1).isEmpty()
                                        ? Line.of("no longer sets %s", key)
                                        : Line.of("changes %s from %s to %s", key, values.get(0), values.get(1))));
        if (change.kind() != Change.Kind.NEW || !entry.reaches().isEmpty()) {
            facts.add(
                    entry.reaches().isEmpty()
                            ? Line.of("reaches nothing")
                            : Line.of("reaches ").then(Line.listing(names(entry.reaches()))));
        }
        document.list(facts);
        document.code("diff", linesOf(change));
    }

    private static Line effect(Change change) {
        if (change.rows()) {
            return Line.of("any row may differ");
        }
        return change.columns().isEmpty()
                ? Line.of("its values stay the same")
                : Line.of("may differ in ").then(Line.listing(change.columns()));
    }

    private static Stream<Line> reached(BuildPlan.Entry entry) {
        Buildable node = entry.change().node();
        return Stream.concat(
                Stream.of(Line.of("%s (" + node.kind() + "): ", node.name()).then(effect(entry.change()))),
                entry.columns().stream()
                        .map(column -> Line.of("%s ", node.name()).then(ColumnLines.of(column))));
    }

    private static Optional<SqlDiff> diffOf(Change change) {
        return change.kind() == Change.Kind.CHANGED
                ? change.before().map(before -> new SqlDiff(before, change.now()))
                : Optional.empty();
    }

    private static List<String> linesOf(Change change) {
        return change.kind() == Change.Kind.NEW
                ? new SqlDiff(NodeLogic.unknown(""), change.now()).lines()
                : diffOf(change).map(SqlDiff::lines).orElse(List.of());
    }

    private static List<String> names(List<? extends Node> nodes) {
        return nodes.stream().map(Node::name).toList();
    }

    @Override
    public void write(Json json) {
        BiConsumer<Json, BuildPlan.Message> message =
                (item, said) -> item.name("id", said.node().id()).text("message", said.text());
        json.name("schema", plan.schema())
                .flag("refused", !plan.refusals().isEmpty())
                .objects("nodes", plan.entries(), PlanReport::write)
                .objects(
                        "rebuilds",
                        plan.rebuilds(),
                        (item, rebuild) -> item.name("id", rebuild.node().id())
                                .number("rows", rebuild.rows())
                                .text("reason", rebuild.reason()))
                .names("pipes", plan.pipes().stream().map(Node::id).toList())
                .objects(
                        "removed",
                        plan.removed(),
                        (item, owner) -> item.name("id", owner.nodeId())
                                .name("kind", owner.kind().word())
                                .name("relation", owner.relation().toString()))
                .number("unchanged", plan.unchanged())
                .names("tests", plan.tests().stream().map(Node::id).toList())
                .objects("refusals", plan.refusals(), message)
                .objects("warnings", plan.warnings(), message);
    }

    private static void write(Json json, BuildPlan.Entry entry) {
        Change change = entry.change();
        json.name("id", change.node().id())
                .name("name", change.node().name())
                .name("kind", change.node().kind().word())
                .name("change", word(change.kind()))
                .name(
                        "renamed_from",
                        entry.renamedFrom().map(Relation::toString).orElse(null))
                .flag("any_row", change.rows())
                .names("changed_values", change.rows() ? List.of() : change.columns())
                .names("reached_by", change.causes())
                .names("reaches", entry.reaches().stream().map(Node::id).toList())
                .number(
                        "rows_on_old_logic",
                        entry.rowsOnOldLogic().isPresent()
                                ? entry.rowsOnOldLogic().getAsLong()
                                : null)
                .objects(
                        "config",
                        diffOf(change).map(SqlDiff::config).orElse(Map.of()).entrySet(),
                        (item, key) -> item.name("key", key.getKey())
                                .text("old_value", key.getValue().get(0))
                                .text("value", key.getValue().get(1)))
                .text("sql_diff", String.join("\n", linesOf(change)));
        ColumnLines.write(json, entry.columns());
    }
}
