package dev.sqlwarehouse.ingest.database;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import java.util.List;
import java.util.Optional;

/** Makes sure that PostgreSQL logs the key of every row that changes in a table. */
record Publication(RemoteConnection connection, DatabaseInput input, String table, String name) {
    /** Refuses what cannot be followed, and above all a table whose own updates a publication would make fail. */
    void check(List<String> key) {
        Row server = connection.query("""
                select current_setting('wal_level'), pg_is_in_recovery(), current_setting('server_version_num')::int < 130000,
                    (select rolsuper or rolreplication or exists (select 1 from pg_roles r where r.rolname ~ '^rds_replication$' and pg_has_role(r.oid, 'member'))
                        from pg_roles where rolname = current_user)""", "").get(0);
        if (!server.text(0).equals("logical")) {
            throw refusal(
                    "wal_level is " + server.text(0) + " on " + input.login(),
                    "there, run: alter system set wal_level = logical; then restart the server");
        }
        if (PostgresReader.isTrue(server, 1) || PostgresReader.isTrue(server, 2)) {
            throw refusal(input.login() + " is a standby, or older than PostgreSQL 13", "name its primary");
        }
        if (!PostgresReader.isTrue(server, 3)) {
            throw refusal(
                    "the user may not read the log of " + input.login(), new ReplicationSlot(connection, name).grant());
        }
        connection.query("with " + PostgresReader.FAMILY + """
                select c.oid::regclass, relkind = 'r' and relpersistence = 'p' and (relispartition or not relhassubclass), (
                    select string_agg(attname, chr(31)) || chr(31) || bool_or(attgenerated <> '') from pg_attribute
                    where attrelid = c.oid and attnum > 0 and not attisdropped and (relreplident = 'f' or exists (
                        select 1 from pg_index where indrelid = c.oid and indimmediate and attnum = any ((indkey::int2[])[0:indnkeyatts - 1])
                            and case relreplident when 'd' then indisprimary when 'i' then indisreplident end)))
                from family join pg_class c using (oid) where relkind <> 'p'""", "", table).forEach(leaf -> checkIdentity(leaf, key));
    }

    private void checkIdentity(Row leaf, List<String> key) {
        if (!PostgresReader.isTrue(leaf, 1)) {
            throw refusal(
                    "the log does not show the changes of " + leaf.text(0)
                            + ", which is a view, a foreign or unlogged table, or has children",
                    "name a plain or partitioned table");
        }
        List<String> identity = leaf.cells().get(2) == null ? List.of("false") : PostgresReader.names(leaf.text(2));
        if (identity.get(identity.size() - 1).equals("true")) {
            throw refusal(
                    "the replica identity of " + leaf.text(0) + " has a generated column, which the log leaves out",
                    "there, run: alter table " + leaf.text(0)
                            + " replica identity using index INDEX, with a unique index of plain columns");
        }
        if (!identity.subList(0, identity.size() - 1).containsAll(key)) {
            throw refusal(
                    "the log would not show the key of a row that is updated or deleted in " + leaf.text(0),
                    "there, run: alter table " + leaf.text(0) + " replica identity full");
        }
    }

    /** Returns a text that changes if the publication is altered or made anew, since changes may have passed it by meanwhile. */
    Optional<String> version() {
        return connection.query("""
                select concat_ws(' ', p.oid, p.xmin, r.oid, r.xmin) from pg_publication p join pg_publication_rel r on prpubid = p.oid
                where pubname = ? and prrelid = ?::regclass and pubinsert and pubupdate and pubdelete
                    and to_jsonb(r) ->> 'prqual' is null and to_jsonb(r) ->> 'prattrs' is null
                    and (select count(*) from pg_publication_rel where prpubid = p.oid) = 1""", "", name, table).stream().findFirst().map(row -> row.text(0));
    }

    void ensure() {
        if (version().isEmpty()) {
            String sql =
                    "drop publication if exists %1$s; create publication %1$s for table %2$s".formatted(name, table);
            connection.execute(sql, "there, as the table's owner, run: " + sql);
        }
    }

    private WarehouseException refusal(String cause, String fix) {
        return new WarehouseException(input.locationOf("method"), cause, fix + "; or use the method cursor or compare");
    }
}
