package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spellings of DuckDB's that hide a column, or its name, from a plain reading. */
class ReachTest extends ProjectTest {
    ReachTest() {
        super(TestEngine.DUCKDB);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'a' as s, 1 as n      | 'b' as s, 1 as n      | s.lower() as v
            'a' as s, 1 as n      | 'b' as s, 1 as n      | u.s.replace('a', 'c') as v
            1 as "X", 1 as n      | 1 as "x", 1 as n      | to_json(u) as v
            {Ab: 1} as s, 1 as n  | {ab: 1} as s, 1 as n  | to_json(s) as v
            struct_pack(Ab := 1) as s | struct_pack(ab := 1) as s | to_json(s) as v
            """)
    void aChangeReachesItsReader(String before, String after, String reader) {
        model("u", TABLE, "select " + before);
        model("d", TABLE, "select " + reader + " from ${ref('u')} as u");
        succeeds("run");
        model("u", TABLE, "select " + after);
        assertThat(succeeds("plan")).contains("reaches d");
    }
}
