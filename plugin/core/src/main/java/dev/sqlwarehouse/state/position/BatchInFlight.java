package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.util.Map;
import java.util.Optional;

/**
 * Describes the publish of a stream's consumer that has begun on Iceberg, where its rows and its position cannot commit together.
 *
 * @param snapshot that of its table beforehand; absent where the publish makes the table anew
 * @param commit that of its table beforehand; absent where there was no table
 * @param rows how many the publish adds
 * @param sideTables by name, the snapshot that each had beforehand, or an empty text where it did not exist
 * @param next the position that holds once the rows have landed
 */
public record BatchInFlight(
        Optional<String> snapshot,
        Optional<String> commit,
        long rows,
        Map<String, String> sideTables,
        IncrementalState next) {
    public static final Codec<Optional<BatchInFlight>> CODEC = new Codec<>(
            fields -> fields.optional("rows")
                    .map(rows -> new BatchInFlight(
                            fields.optional("snapshot"),
                            fields.optional("commit"),
                            Long.parseLong(rows),
                            fields.nested("side tables").all(),
                            IncrementalState.CODEC.decode(fields.text("next")))),
            batch -> batch.map(BatchInFlight::encode).orElseGet(Fields::new));

    private Fields encode() {
        return new Fields()
                .putIfPresent("snapshot", snapshot)
                .putIfPresent("commit", commit)
                .put("rows", rows)
                .put("side tables", new Fields(sideTables))
                .put("next", IncrementalState.CODEC.encode(next));
    }
}
