package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestProject;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Feeds one source, day by day, to a snapshot of each strategy and hard-delete mode, and compares each with a model in
 * memory. A day maps the keys that exist to their values; key 0 and value 0 stand for NULL.
 */
final class SnapshotSimulation {
    private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 12, 0);
    private static final DateTimeFormatter SHOWN = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private record SourceRow(int value, LocalDateTime changed) {}

    private record Version(int key, SourceRow row, LocalDateTime from, Optional<LocalDateTime> to, boolean tombstone) {}

    private record History(String strategy, String hardDeletes, List<Version> versions) {
        String name() {
            return strategy + "_" + hardDeletes;
        }
    }

    private final TestProject project;
    private final List<History> histories = new ArrayList<>();
    // A key that returns with its old value also brings its old time.
    private final Map<Integer, SourceRow> lastSeen = new HashMap<>();
    private final NavigableMap<LocalDateTime, Map<String, List<Version>>> afterRun = new TreeMap<>();
    private int renames;

    SnapshotSimulation(TestProject project) {
        this.project = project;
        for (String strategy : List.of("check", "timestamp")) {
            for (String hardDeletes : List.of("ignore", "invalidate", "new_record")) {
                var history = new History(strategy, hardDeletes, new ArrayList<>());
                histories.add(history);
            }
        }
        write();
        project.sql("create table raw.t (part varchar, id int, v int, changed timestamp)");
    }

    private void write() {
        for (History history : histories) {
            project.write(
                    "snapshots/" + history.name() + ".sql",
                    "<@config unique_key=['part', 'id'] strategy='%s' %s hard_deletes='%s' max_deleted_percent=100 alias='%s' %s/> select part, id, v as v%s, changed from ${source('raw', 't')}"
                            .formatted(
                                    history.strategy(),
                                    history.strategy().equals("check")
                                            ? "check_cols=['v" + renames + "']"
                                            : "updated_at='changed'",
                                    history.hardDeletes(),
                                    history.name() + renames,
                                    renames == 0 ? "" : "renamed_from='" + history.name() + (renames - 1) + "'",
                                    renames));
        }
        project.write(
                "snapshots/columns.yml",
                histories.stream()
                        .map(history -> "{name: %s, columns: [{name: v%s, renamed_from: v%s}]}"
                                .formatted(history.name(), renames, renames - 1))
                        .collect(joining(", ", "snapshots: [", "]")));
    }

    /** Before each of the days {@code renamed}, the tables and a column get new names. After each key of {@code rewinds}, all go back to its day. */
    void run(List<Map<Integer, Integer>> days, Set<Integer> renamed, Map<Integer, Integer> rewinds) {
        for (int day = 0; day < days.size(); day++) {
            LocalDateTime now = START.plusDays(day);
            if (renamed.contains(day)) {
                renames++;
                write();
            }
            Map<Integer, SourceRow> source = new HashMap<>();
            days.get(day)
                    .forEach((key, value) -> source.put(
                            key,
                            lastSeen.merge(
                                    key,
                                    new SourceRow(value, now.minusHours(1)),
                                    (old, fresh) -> old.value() == value ? old : fresh)));
            load(source);
            project.succeeds("snapshot -DasOf=" + now);
            histories.forEach(history -> advance(history, source, now));
            afterRun.put(
                    now, histories.stream().collect(toMap(History::name, history -> List.copyOf(history.versions()))));
            if (rewinds.containsKey(day)) {
                rewind(START.plusDays(rewinds.get(day)));
            }
        }
        histories.forEach(this::compare);
    }

    private void rewind(LocalDateTime to) {
        project.succeeds("rewind -Dselect=* -Dapply -Dto=" + to);
        for (History history : histories) {
            history.versions().clear();
            Optional.ofNullable(afterRun.floorEntry(to))
                    .ifPresent(run -> history.versions().addAll(run.getValue().get(history.name())));
        }
        afterRun.tailMap(to, false).clear();
    }

    private void load(Map<Integer, SourceRow> source) {
        String rows = source.entrySet().stream()
                .map(row -> "('p', %s, %s, timestamp '%s')"
                        .formatted(
                                cell(row.getKey()),
                                cell(row.getValue().value()),
                                SHOWN.format(row.getValue().changed())))
                .collect(joining(", "));
        project.sql("delete from raw.t" + (rows.isEmpty() ? "" : "; insert into raw.t values " + rows));
    }

    private void advance(History history, Map<Integer, SourceRow> source, LocalDateTime now) {
        List<Version> versions = history.versions();
        for (int key : lastSeen.keySet()) {
            Optional<Version> latest =
                    versions.stream().filter(version -> version.key() == key).reduce((earlier, later) -> later);
            Optional<Version> open = latest.filter(version -> version.to().isEmpty());
            Optional<Version> live = open.filter(version -> !version.tombstone());
            SourceRow row = source.get(key);
            if (row != null
                    && live.filter(version -> history.strategy().equals("check")
                                    ? version.row().value() == row.value()
                                    : version.row().equals(row))
                            .isEmpty()) {
                LocalDateTime known = latest.map(version -> version.to().orElse(version.from()))
                        .orElse(LocalDateTime.MIN);
                LocalDateTime at =
                        history.strategy().equals("timestamp") && row.changed().isAfter(known) ? row.changed() : now;
                open.ifPresent(version -> close(versions, version, at));
                versions.add(new Version(key, row, at, Optional.empty(), false));
            } else if (row == null && live.isPresent() && !history.hardDeletes().equals("ignore")) {
                close(versions, live.get(), now);
                if (history.hardDeletes().equals("new_record")) {
                    versions.add(new Version(key, live.get().row(), now, Optional.empty(), true));
                }
            }
        }
    }

    private static void close(List<Version> versions, Version open, LocalDateTime at) {
        versions.set(
                versions.indexOf(open),
                new Version(open.key(), open.row(), open.from(), Optional.of(at), open.tombstone()));
    }

    private void compare(History history) {
        String table = "analytics." + history.name() + renames;
        String deleted = history.hardDeletes().equals("new_record") ? "dbt_is_deleted" : "'False'";
        assertThat(project.rows(
                        "select id, v" + renames + ", dbt_valid_from, dbt_valid_to, " + deleted + " from " + table))
                .as(history.name())
                .containsExactlyInAnyOrderElementsOf(history.versions().stream()
                        .map(version -> String.join(
                                "|",
                                cell(version.key()),
                                cell(version.row().value()),
                                SHOWN.format(version.from()),
                                version.to().map(SHOWN::format).orElse("NULL"),
                                version.tombstone() ? "True" : "False"))
                        .toList());
        assertThat(project.rows("""
                        select id from (
                          select *, lead(dbt_valid_from) over (partition by id order by dbt_valid_from) as next_from,
                            count(*) over (partition by dbt_scd_id) as twins
                          from %s) as versions
                        where twins > 1 or dbt_valid_to <= dbt_valid_from or dbt_valid_to > next_from
                          or (dbt_valid_to is null and next_from is not null)""".formatted(table)))
                .as("keys that break an invariant in " + history.name())
                .isEmpty();
    }

    private static String cell(int number) {
        return number == 0 ? "NULL" : String.valueOf(number);
    }
}
