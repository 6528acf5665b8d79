package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.util.Optional;

/**
 * Says what a table's export has written.
 *
 * @param path the file that it wrote last
 * @param stamp that of the file which has the table's present rows; absent from their publish until it is written
 */
public record ExportState(Optional<String> path, Optional<String> stamp) {
    public static final Codec<ExportState> CODEC = new Codec<>(
            fields -> new ExportState(fields.optional("path"), fields.optional("written")),
            state -> new Fields().putIfPresent("path", state.path).putIfPresent("written", state.stamp));

    public ExportState outdated() {
        return new ExportState(path, Optional.empty());
    }
}
