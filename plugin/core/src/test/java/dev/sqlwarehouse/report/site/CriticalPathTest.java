package dev.sqlwarehouse.report.site;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.graph.Dag;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CriticalPathTest {
    @Test
    void isTheLongestChainEvenThroughNodesThatDidNotRun() {
        var dag = new Dag(Map.of(
                "seed", List.<String>of(),
                "slowest", List.<String>of(),
                "ephemeral", List.of("seed"),
                "quick", List.of("seed"),
                "slow", List.of("ephemeral"),
                "report", List.of("quick", "slow", "slowest")));
        var durations = Map.of(
                "seed", ofSeconds(3),
                "slowest", ofSeconds(6),
                "quick", ofSeconds(1),
                "slow", ofSeconds(4),
                "report", ofSeconds(1));

        assertThat(CriticalPath.of(dag, durations)).containsExactly("seed", "slow", "report");
    }
}
