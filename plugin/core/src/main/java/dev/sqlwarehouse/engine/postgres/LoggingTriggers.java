package dev.sqlwarehouse.engine.postgres;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.TriggerLog;
import dev.sqlwarehouse.engine.catalog.UsersTypes;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Makes the triggers of a {@link TriggerLog}, and the function and two tables behind them. Rows are logged as text, so that
 * the log stands in the way of no change to the table or its types. A write that cannot be logged leaves its transaction in the table of gaps.
 */
record LoggingTriggers(Dialect dialect, Relation table, Relation log) {
    /** The application's writers queue behind a lock that is waited for, and after a second they may take that for a deadlock. */
    private static final String LONGEST_WAIT = "500ms";

    /** This is the table with all its partitions, each of which can be written to by itself. */
    private static final String FAMILY = """
            with t as (select * from pg_class where oid = to_regclass(%1$s)),
            family as (select oid as id from t union select relid from t, pg_partition_tree(t.oid)),
            triggers as (select xmin as version, * from pg_trigger where tgfoid = to_regprocedure(%2$s))
            """;

    /**
     * Describes the table and its triggers.
     *
     * @param obstacle why triggers cannot see all its changes, or nothing
     * @param parts a digest of all that the log is made of, which a restore or any tampering changes
     * @param stamp the digest as it was when the log was last found whole
     * @param storage changes with a TRUNCATE, when a partition is attached, and when a logged text may no longer read as the row that it was
     */
    record State(
            String obstacle,
            String columns,
            String owner,
            String parts,
            String stamp,
            String storage,
            boolean needsCount,
            String snapshot) {
        boolean isWhole() {
            return obstacle.isEmpty() && parts.equals(stamp);
        }

        /** A call of the function that is under way while the columns change then fails to log, and leaves a gap. */
        String rowColumn() {
            return "row_" + Fingerprint.of(columns).substring(0, 8);
        }
    }

    String rows() {
        return dialect.name(log);
    }

    String gaps() {
        return dialect.name(log.sibling(log.name() + "_gaps"));
    }

    private String function() {
        return rows() + "()";
    }

    private String family() {
        return FAMILY.formatted(literal(dialect.name(table)), literal(function()));
    }

    /** The result is empty if there is no such table. */
    Optional<State> inspect(TriggerLog.Queries queries) {
        return queries
                .apply(family()
                        + """
                , fields as (select * from pg_attribute where attrelid = (select oid from t) and attnum > 0 and not attisdropped)
                select case
                        when exists (select 1 from family join pg_class on oid = id where relkind not in ('r', 'p')) then 'is a view or has a foreign table'
                        when exists (select 1 from pg_inherits where inhrelid = t.oid or (inhparent = t.oid and t.relkind = 'r')) then 'is a partition, or has a parent or a child'
                        when row_security_active(t.oid) then 'is under row security'
                        when exists (select 1 from family join pg_subscription_rel on srrelid = id) then 'is filled by logical replication'
                        when exists (select 1 from fields join pg_type y on y.oid = atttypid where attgenerated = 'v' or typname ~ '^_?reg' and y.oid < 10000) then 'has a virtual column, or one that names an object'
                        else '' end,
                    (select string_agg(format('r.%%I', attname), ', ' order by attnum) from fields), t.relowner::regrole::text,
                    md5(concat_ws(';', (select string_agg(concat_ws(' ', attnum, attname, atttypid), ',' order by attnum) from fields), t.relnatts,
                        (select string_agg(id::text, ',' order by id) from family),
                        (select string_agg(concat_ws(' ', oid, version, tgenabled), ',' order by oid) from triggers),
                        (select concat_ws(' ', oid, xmin) from pg_proc where oid = to_regprocedure(%1$s)),
                        (select concat_ws(' ', oid, nspname) from pg_namespace where nspname = %4$s),
                        (select string_agg(concat_ws(' ', c.oid, c.xmin, a.xmin), ',' order by c.oid, attnum) from pg_class c join pg_attribute a on attrelid = c.oid
                         where c.oid in (to_regclass(%2$s), to_regclass(%3$s))))),
                    coalesce(obj_description(to_regprocedure(%1$s), 'pg_proc'), ''),
                    concat_ws(';', (select string_agg(concat_ws(' ', relfilenode, i.xmin), ',' order by id) from family join pg_class on oid = id left join pg_inherits i on inhrelid = id),
                        (with %5$s select string_agg(concat_ws(' ', type, enumlabel, k.oid, attnum, attisdropped), ',' order by type, e.oid, k.oid, attnum)
                         from used join pg_type y on y.oid = type left join pg_enum e on enumtypid = type left join pg_constraint k on contypid = type left join pg_attribute on attrelid = typrelid)),
                    t.relkind = 'p' or t.relpersistence <> 'p',
                    case when current_setting('transaction_isolation') <> 'read committed' then txid_current_snapshot()::text else '' end
                from t""".formatted(
                                        literal(function()),
                                        literal(rows()),
                                        literal(gaps()),
                                        literal(log.schema()),
                                        UsersTypes.in("t.oid")))
                .stream()
                .findFirst()
                .map(row -> new State(
                        row.text(0),
                        row.text(1),
                        row.text(2),
                        row.text(3),
                        row.text(4),
                        row.text(5),
                        row.text(6).equals("true"),
                        row.text(7)));
    }

    /** The function is made first and by itself, since the triggers may have to be made by the table's owner. */
    void install(PostgresSession session, Location location) {
        Optional<State> found = inspect(session::query).filter(state -> !state.isWhole());
        if (found.isEmpty()) {
            return;
        }
        if (!found.get().obstacle().isEmpty()) {
            throw new WarehouseException(
                    location,
                    "triggers cannot see every change of " + table + ", which "
                            + found.get().obstacle(),
                    "remove its change_tracking, so that it is compared");
        }
        briefly(session, () -> unlessWhole(session, state -> createLog(state).forEach(session::execute)));
        briefly(
                session,
                () -> unlessWhole(session, state -> {
                    List<Row> missing = session.query(missingTriggers());
                    String statements = missing.stream().map(row -> row.text(0)).collect(joining("; "));
                    if (missing.stream().anyMatch(row -> !row.text(1).equals("true"))) {
                        throw new WarehouseException(
                                location,
                                "only the owner of " + table + " can give it triggers",
                                "as " + state.owner() + ", run: " + statements);
                    }
                    missing.forEach(row -> session.execute(row.text(0)));
                    session.execute("comment on function " + function() + " is "
                            + literal(inspect(session::query).orElseThrow().parts()));
                }));
    }

    private void unlessWhole(Session session, Consumer<State> work) {
        // All logs of a schema take turns, since two grants on it at once are a conflict.
        session.query(
                "select pg_advisory_xact_lock(hashtextextended(" + literal("triggers of " + log.schema()) + ", 0))");
        inspect(session::query).filter(state -> !state.isWhole()).ifPresent(work);
    }

    void drop(PostgresSession session) {
        briefly(
                session,
                () -> session.execute("drop function if exists %s cascade; drop table if exists %s, %s"
                        .formatted(function(), rows(), gaps())));
    }

    private void briefly(PostgresSession session, Runnable work) {
        session.waitFor("the table whose changes " + log + " logs").until(() -> {
            try {
                session.inTransaction(() -> {
                    session.execute("set local lock_timeout = '" + LONGEST_WAIT + "'");
                    work.run();
                });
                return Optional.empty();
            } catch (DatabaseException failure) {
                if (failure.kind() != DatabaseException.Kind.CONFLICT) {
                    throw failure;
                }
                return Optional.of("an open transaction");
            }
        });
    }

    /** Where not even a gap can be noted, the catalog shows why, and so the next reader finds the log changed. */
    private List<String> createLog(State state) {

        String body = """
                begin
                    if tg_op <> 'INSERT' then %s end if;
                    if tg_op <> 'DELETE' then %s end if;
                    return null;
                exception when others then
                    begin
                        insert into %s (xid) values (txid_current());
                    exception when syntax_error_or_access_rule_violation or invalid_schema_name or integrity_constraint_violation then null;
                    end;
                    return null;
                end""".formatted(logging(state, -1, "old_rows"), logging(state, 1, "new_rows"), gaps());
        return List.of(
                "drop table if exists " + rows() + ", " + gaps(),
                "create table %s (xid bigint, sign integer, %s text); create table %s (xid bigint, trimmed_to text)"
                        .formatted(rows(), state.rowColumn(), gaps()),
                // Rows could not be deleted otherwise, where a publication takes all tables.
                "alter table %s replica identity full; alter table %s replica identity full".formatted(rows(), gaps()),
                "create or replace function %s returns trigger language plpgsql security definer set search_path = pg_catalog, pg_temp set datestyle = iso set intervalstyle = iso_8601 set extra_float_digits = 3 set lc_monetary from current as %s"
                        .formatted(function(), literal("#variable_conflict use_column\n" + body)),
                "revoke all on function %1$s from public; grant execute on function %1$s to %2$s; grant usage on schema %3$s to %2$s"
                        .formatted(function(), state.owner(), dialect.quote(log.schema())));
    }

    private String logging(State state, int sign, String transitionTable) {
        return "insert into %s (xid, sign, %s) select txid_current(), %s, row(%s)::text from %s as r;"
                .formatted(rows(), state.rowColumn(), sign, state.columns(), transitionTable);
    }

    /** Returns a query for the statements that put the triggers right, each with whether this user may run it. They also fire for a session that plays a replica. */
    private String missingTriggers() {
        return family()
                + """
                , wanted as (
                    select id, %2$s || '_' || event as name, event, tables
                    from family, (values ('insert', 'new table as new_rows'), ('update', 'old table as old_rows new table as new_rows'), ('delete', 'old table as old_rows')) as e(event, tables))
                select concat_ws('; ',
                        case when name is null then format('drop trigger %%I on %%s', tgname, qualified) end,
                        case when tgname is null then format('create trigger %%I after %%s on %%s referencing %%s for each statement execute function %%s', name, event, qualified, tables, %1$s) end,
                        case when name is not null then format('alter table %%s enable always trigger %%I', qualified, name) end),
                    pg_has_role(relowner, 'usage')
                from wanted full join triggers on tgrelid = id and tgname = name
                join (select oid, relowner, format('%%s.%%I', relnamespace::regnamespace, relname) as qualified from pg_class) as c on c.oid = coalesce(id, tgrelid)
                where name is null or tgenabled is distinct from 'A' order by name is not null, c.oid, name""".formatted(
                                literal(function()),
                                literal("warehouse_" + Fingerprint.of(rows()).substring(0, 12)));
    }
}
