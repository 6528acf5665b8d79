package dev.sqlwarehouse.report.change;

import dev.sqlwarehouse.change.TableDiff;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.report.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says how the relations of a sandbox differ from those of its base. {@code unbuilt} names the nodes that differ, and that it
 * lacks as they are now.
 */
public record DiffReport(String sandbox, String base, List<TableDiff> tables, List<String> unbuilt) implements Report {
    private static final int MOST_SHOWN_COLUMNS = 12;

    @Override
    public void write(Document document) {
        List<TableDiff> different =
                tables.stream().filter(table -> !table.isEmpty()).toList();
        document.title(Line.of(
                "Diff of %s against %s: "
                        + (tables.isEmpty()
                                ? "no node differs"
                                : different.size() + " of " + tables.size() + " differ"),
                sandbox,
                base));
        if (!unbuilt.isEmpty()) {
            document.paragraph(Line.of("Not compared, since the sandbox has not built them as they are now: ")
                    .then(Line.listing(unbuilt)));
        }
        different.forEach(table -> write(document, table));
        if (different.size() < tables.size()) {
            document.paragraph(Line.of("Equal: ")
                    .then(Line.listing(tables.stream()
                            .filter(TableDiff::isEmpty)
                            .map(table -> table.node().name())
                            .toList())));
        }
    }

    private static void write(Document document, TableDiff table) {
        document.heading(Line.of(
                String.format(
                        Locale.ROOT,
                        "%%s (%s): %,d added, %,d removed, %,d changed",
                        table.node().kind(),
                        table.added(),
                        table.removed(),
                        table.changed()),
                table.node().name()));
        List<Line> facts = new ArrayList<>();
        facts.add(
                table.base().isEmpty()
                        ? Line.of("is new")
                        : table.key().isEmpty()
                                ? Line.of("rows are compared whole, since it has no unique_key or unique test")
                                : Line.of("rows are matched by ").then(Line.listing(table.key())));
        table.columnChanges().stream().map(ColumnLines::of).forEach(facts::add);
        table.changedByColumn()
                .forEach((column, rows) -> facts.add(Line.of("%s differs in " + Spelling.count(rows, "row"), column)));
        document.list(facts);
        List<String> shown = Stream.of(table.key(), table.changedByColumn().keySet(), table.compared())
                .flatMap(Collection::stream)
                .distinct()
                .limit(MOST_SHOWN_COLUMNS)
                .toList();
        document.table(
                Stream.concat(Stream.of(Line.of("row")), shown.stream().map(name -> Line.of("%s", name)))
                        .toList(),
                table.samples().stream()
                        .map(sample -> Stream.concat(
                                        Stream.of(Line.of(word(sample))),
                                        shown.stream()
                                                .map(name -> cell(
                                                        sample,
                                                        name,
                                                        table.compared().indexOf(name))))
                                .toList())
                        .toList());
    }

    private static String word(TableDiff.Sample sample) {
        return sample.before().isEmpty() ? "added" : sample.after().isEmpty() ? "removed" : "changed";
    }

    private static Line cell(TableDiff.Sample sample, String column, int index) {
        Line latest = value(sample.after().or(sample::before).orElseThrow(), index);
        return sample.changedColumns().contains(column)
                ? value(sample.before().orElseThrow(), index).then(" -> ").then(latest)
                : latest;
    }

    private static Line value(Row row, int index) {
        String cell = row.cells().get(index);
        return cell == null ? Line.of("NULL") : cell.isEmpty() ? Line.of("(empty)") : Line.of("%s", cell);
    }

    @Override
    public void write(Json json) {
        json.name("sandbox", sandbox)
                .name("base", base)
                .names("unbuilt", unbuilt)
                .objects("nodes", tables, (item, table) -> {
                    item.name("id", table.node().id())
                            .name("name", table.node().name())
                            .flag("new", table.base().isEmpty())
                            .names("key", table.key())
                            .number("added", table.added())
                            .number("removed", table.removed())
                            .number("changed", table.changed())
                            .object(
                                    "changed_by_column",
                                    counts -> table.changedByColumn().forEach(counts::number))
                            .objects("samples", table.samples(), (row, sample) -> {
                                row.name("row", word(sample));
                                sample.before()
                                        .ifPresent(
                                                cells -> row.object("before", values -> write(values, table, cells)));
                                sample.after()
                                        .ifPresent(cells -> row.object("after", values -> write(values, table, cells)));
                            });
                    ColumnLines.write(item, table.columnChanges());
                });
    }

    private static void write(Json json, TableDiff table, Row row) {
        IntStream.range(0, table.compared().size())
                .forEach(index ->
                        json.text(table.compared().get(index), row.cells().get(index)));
    }
}
