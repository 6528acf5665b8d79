package dev.sqlwarehouse.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class PartRelayTest {
    @Test
    void partsArriveWholeAndInOrderAndLeaveNoFile() throws IOException {
        List<String> read = new CopyOnWriteArrayList<>();
        Set<Path> files = new HashSet<>();
        try (var relay = new PartRelay(part -> read.add(Files.readString(part)))) {
            for (String text : List.of("one", "two", "three", "4")) {
                files.add(Files.writeString(relay.open(), text));
                relay.handOn();
            }
            relay.await();
        }
        assertThat(read).containsExactly("one", "two", "three", "4");
        assertThat(files).hasSize(2).noneMatch(Files::exists);
    }

    @Test
    void theReadersFailureStopsTheWriter() throws IOException {
        var refusal = new WarehouseException("refused", "");
        try (var relay = new PartRelay(part -> {
            throw refusal;
        })) {
            relay.handOn();
            assertThatThrownBy(relay::handOn).isSameAs(refusal);
        }
    }
}
