package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Describes the publish of a stream's consumer that has begun on Iceberg, where its rows and its position cannot commit together.
 *
 * @param snapshot that of its table beforehand; absent where the publish makes the table anew
 * @param commit that of its table beforehand; absent where there was no table
 * @param added what the publish adds; absent where it makes the table anew
 * @param sideTables by name, the snapshot that each had beforehand, or an empty text where it did not exist
 * @param next the position that holds once the rows have landed
 */
public record BatchInFlight(
        Optional<String> snapshot,
        Optional<String> commit,
        Optional<Added> added,
        Map<String, String> sideTables,
        IncrementalState next) {
    /** Tells a batch's rows from those of any other write, by the {@code checksum} of some of their columns. */
    public record Added(long rows, List<String> columns, String checksum) {
        private static Added decode(Fields fields) {
            return new Added(
                    fields.number("rows"),
                    IntStream.iterate(0, index -> fields.flag("column " + index), index -> index + 1)
                            .mapToObj(index -> fields.text("column " + index))
                            .toList(),
                    fields.text("checksum"));
        }

        private String encode() {
            Fields fields = new Fields().put("rows", rows).put("checksum", checksum);
            IntStream.range(0, columns.size()).forEach(index -> fields.put("column " + index, columns.get(index)));
            return fields.stored();
        }
    }

    public static final Codec<Optional<BatchInFlight>> CODEC = new Codec<>(
            fields -> fields.optional("next")
                    .map(next -> new BatchInFlight(
                            fields.optional("snapshot"),
                            fields.optional("commit"),
                            fields.optional("added").map(Fields::parse).map(Added::decode),
                            fields.nested("side tables").all(),
                            IncrementalState.CODEC.decode(next))),
            batch -> batch.map(BatchInFlight::encode).orElseGet(Fields::new));

    private Fields encode() {
        return new Fields()
                .putIfPresent("snapshot", snapshot)
                .putIfPresent("commit", commit)
                .putIfPresent("added", added.map(Added::encode))
                .put("side tables", new Fields(sideTables))
                .put("next", IncrementalState.CODEC.encode(next));
    }
}
