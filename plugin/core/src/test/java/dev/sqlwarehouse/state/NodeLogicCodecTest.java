package dev.sqlwarehouse.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeLogicCodecTest {
    @ParameterizedTest
    @CsvSource({"false, false", "no, false", "False, false", "true, true", "null, true"})
    void storedConfigIsReadAsTheProjectsOwnWouldBe(String fullRefresh, boolean allowsRebuild) {
        NodeLogic.Traits traits = NodeLogicCodec.traits(
                Map.of(NodeLogic.KIND, "incremental", "full_refresh", fullRefresh, "on_logic_change", "REBUILD"));

        assertThat(traits.allowsRebuild()).isEqualTo(allowsRebuild);
        assertThat(traits.rebuildsOnLogicChange()).isTrue();
    }
}
