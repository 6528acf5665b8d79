package dev.sqlwarehouse.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideningTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer        | bigint                   | bigint
            bigint         | smallint                 | bigint
            integer        | decimal(3,1)             | decimal(11,1)
            decimal(5,4)   | decimal(5,1)             | decimal(8,4)
            decimal(38,0)  | decimal(5,4)             | decimal(38,4)
            decimal(5,1)   | numeric                  | decimal
            integer        | real                     | double precision
            real           | double                   | double precision
            varchar(2)     | varchar(9)               | varchar(9)
            varchar        | varchar(9)               | varchar
            date           | timestamp(3)             | timestamp(3)
            timestamp(3)   | timestamp with time zone | timestamp(6) with time zone
            uuid           | UUID                     | uuid
            bigint         | double                   |
            decimal(5,1)   | double                   |
            integer        | varchar                  |
            boolean        | integer                  |
            timestamp_ns   | timestamptz              |
            """)
    void findsTheTypeThatHoldsBothOrNone(String stored, String incoming, String common) {
        assertThat(Widening.common(SqlType.parse(stored), SqlType.parse(incoming), 38)
                        .map(SqlType::standardName))
                .isEqualTo(Optional.ofNullable(common));
    }

    @Property(tries = 300, seed = "20240101")
    void theCommonTypeHoldsBothAndDoesNotDependOnTheirOrder(
            @ForAll("types") SqlType one, @ForAll("types") SqlType other) {
        Optional<SqlType> common = Widening.common(one, other, 1000);

        assertThat(Widening.common(other, one, 1000)).isEqualTo(common);
        common.ifPresent(wide -> {
            assertThat(Widening.common(wide, one, 1000)).contains(wide);
            assertThat(Widening.common(wide, other, 1000)).contains(wide);
        });
    }

    @Provide
    Arbitrary<SqlType> types() {
        return Arbitraries.of(
                        "smallint",
                        "integer",
                        "bigint",
                        "decimal(3,1)",
                        "decimal(20,0)",
                        "decimal(9,9)",
                        "numeric",
                        "real",
                        "double",
                        "varchar(3)",
                        "text",
                        "date",
                        "timestamp(0)",
                        "timestamp",
                        "timestamptz",
                        "timestamp_ns",
                        "boolean",
                        "uuid")
                .map(SqlType::parse);
    }
}
