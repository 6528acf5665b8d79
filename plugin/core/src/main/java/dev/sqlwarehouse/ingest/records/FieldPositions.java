package dev.sqlwarehouse.ingest.records;

import static dev.sqlwarehouse.diagnostic.Spelling.count;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.project.pipe.PipeField;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Finds, among the fields of a CSV or Parquet file, the one that each of a pipe's columns reads. */
final class FieldPositions {
    record Bound(RecordShape.Slot slot, int position) {}

    private FieldPositions() {}

    /** {@code names} has an entry for each field of a row, empty where it has no name. */
    static List<Bound> of(RecordShape shape, List<String> names, Location header, Consumer<String> notes) {
        List<Bound> bound = new ArrayList<>();
        List<String> absent = new ArrayList<>();
        for (RecordShape.Slot slot : shape.slots()) {
            int position = positionOf(slot.field(), names, header);
            if (position >= 0) {
                bound.add(new Bound(slot, position));
            } else if (slot.implicit()) {
                absent.add(slot.field().column());
            } else {
                throw new WarehouseException(
                        header,
                        "the file lacks the field for column " + slot.field().column() + " ("
                                + slot.field().location() + ")",
                        "correct its 'from'; the file has " + describe(names));
            }
        }
        if (!absent.isEmpty()) {
            Set<Integer> used = bound.stream().map(Bound::position).collect(toSet());
            List<String> unused = IntStream.range(0, names.size())
                    .filter(position -> !used.contains(position))
                    .mapToObj(names::get)
                    .toList();
            // A missing column beside a field that nothing reads is most likely one field under two names.
            if (!unused.isEmpty()) {
                throw new WarehouseException(
                        header,
                        "the file has no field for " + String.join(", ", absent) + ", and no column reads "
                                + describe(unused),
                        "in the pipe's columns, write " + absent.get(0)
                                + ": {from: NAME}, {from: POSITION} or {value: null}");
            }
            notes.accept("the file has no field for " + String.join(", ", absent) + ", which is left NULL");
        }
        return bound;
    }

    private static int positionOf(PipeField field, List<String> names, Location header) {
        if (field.origin() instanceof PipeField.Numbered numbered) {
            return numbered.position() <= names.size() ? numbered.position() - 1 : -1;
        }
        var named = (PipeField.Named) field.origin();
        List<Integer> alike = IntStream.range(0, names.size())
                .filter(position -> names.get(position).equalsIgnoreCase(named.name()))
                .boxed()
                .toList();
        List<Integer> exact = alike.stream()
                .filter(position -> names.get(position).equals(named.name()))
                .toList();
        List<Integer> found = exact.isEmpty() ? alike : exact;
        if (found.size() > 1) {
            throw new WarehouseException(
                    header,
                    "the header repeats " + Cells.show(named.name()),
                    "pick one by position, as in {from: " + (found.get(0) + 1) + "}");
        }
        if (found.isEmpty() && named.isPath()) {
            throw new WarehouseException(
                    field.location(),
                    "a JSON path cannot be read from " + header.path(),
                    "name a field of the file, and take it apart in a model with sql.json_text");
        }
        return found.isEmpty() ? -1 : found.get(0);
    }

    private static String describe(List<String> names) {
        return names.stream().allMatch(String::isEmpty)
                ? count(names.size(), "unnamed field")
                : names.stream().limit(20).map(Cells::show).collect(joining(", "));
    }
}
