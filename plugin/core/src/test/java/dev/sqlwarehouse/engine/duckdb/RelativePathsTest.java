package dev.sqlwarehouse.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.project.Utf8Paths;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelativePathsTest {
    private static String resolved(String sql) {
        return new RelativePaths(Path.of("/shop"))
                .resolvedIn(sql)
                .replace(Utf8Paths.text(Path.of("/shop")) + "/", "BASE/");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from 'BASE/a.csv' join 'BASE/b/c.parquet' using (id)",
                "from read_csv(['BASE/a', 'BASE/b'], delim = ';', names = ['x'])",
                "attach if not exists 'BASE/other.duckdb' as other; copy (select 'a.csv' from read_json('BASE/in')) to 'BASE/out' (format 'csv')",
                "export database 'BASE/dump'",
                "from (select 1, 'b.csv') as x, 'BASE/a.csv' as b, glob('BASE/*') join c on c.n in ['a', 'b.csv']"
            })
    void aRelativePathStartsAtTheProject(String expected) {
        assertThat(resolved(expected.replace("BASE/", ""))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 'a.csv', trim('x' from 'b.csv'), name is distinct from 'c.csv' from t",
                "from read_csv('/a.csv'), read_parquet('s3://b/c.parquet'), 'C:\\d.csv'",
                "attach ':memory:' as m; attach '' as n",
                "select a, 'b.csv' from t where v glob ('*.csv') order by 1, 'c.csv'",
                "-- from 'a.csv'\nselect 1"
            })
    void otherTextStays(String sql) {
        assertThat(resolved(sql)).isEqualTo(sql);
    }
}
