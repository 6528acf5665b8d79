package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.catalog.TableVersion;
import dev.sqlwarehouse.engine.catalog.UsersTypes;
import dev.sqlwarehouse.sql.Relation;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Reads what PostgreSQL knows of its own tables and views. */
record PostgresCatalog(Session session) implements CatalogReader {

    @Override
    public Catalog.Listing list(Set<String> schemas) {
        var listing = Catalog.Listing.empty();
        for (Row row : session.lookUp("""
                select n.nspname::text, c.relname::text, c.relkind::text, t.relname::text,
                    case when c.relrowsecurity then row_security_active(c.oid) and not coalesce((
                        select bool_or(p.polpermissive and p.polcmd = '*' and pg_get_expr(p.polqual, c.oid) = 'true') and bool_and(p.polpermissive)
                        from pg_policy p
                        where p.polrelid = c.oid and exists (
                            select 1 from unnest(p.polroles) as r where case when r = 0 then true else pg_has_role(r, 'usage') end)), false) end
                from pg_namespace n left join pg_class c on c.relnamespace = n.oid and c.relkind in ('r', 'p', 'v', 'm', 'f', 'i')
                  left join pg_index x on x.indexrelid = c.oid left join pg_class t on t.oid = x.indrelid
                where n.nspname::text = any(string_to_array(?, chr(31)))""", String.join("\u001f", schemas))) {
            listing.schemas().add(row.text(0));
            if (row.cells().get(3) != null) {
                listing.indexes().add(new Catalog.Index(new Relation(row.text(0), row.text(3)), row.text(1), ""));
            } else if (row.cells().get(1) != null) {
                listing.relations().put(new Relation(row.text(0), row.text(1)), kindOf(row.text(2)));
            }
            if (row.text(4).equals("true")) {
                listing.partlyHidden().add(new Relation(row.text(0), row.text(1)));
            }
        }
        return listing;
    }

    static RelationKind kindOf(String relkind) {
        return switch (relkind) {
            case "r", "p" -> RelationKind.TABLE;
            case "v" -> RelationKind.VIEW;
            case "m" -> RelationKind.MATERIALIZED_VIEW;
            default -> RelationKind.OTHER;
        };
    }

    /** Each write leaves its transaction's id in rows at new places, unless they lie elsewhere or a policy picks among them. A value of a composite type, or an object's name, can change without a write. */
    @Override
    public TableVersion versionOf(Relation table) {
        Row row = session.lookUp(
                        """
                select coalesce(pg_relation_filenode(oid)::text, ''),
                    case when relrowsecurity or not has_table_privilege(oid, 'select') or exists (
                            select 1 from pg_attribute a join pg_type y on y.oid = a.atttypid
                            join pg_type part on part.oid in (y.oid, y.typelem, y.typbasetype)
                            where a.attrelid = c.oid and a.attnum > 0 and (part.typtype = 'c' or part.typname like 'reg%')) then ''
                        when relkind = 'r' and not relhassubclass then 'hashtext(xmin::text) # hashtid(ctid)'
                        when relkind = 'p' and not exists (select 1 from pg_partition_tree(c.oid) join pg_class p on p.oid = relid where p.relkind = 'f')
                            then 'hashtext(xmin::text) # hashtid(ctid) # hashoid(tableoid)'
                        else '' end,
                    concat_ws(';', (with %s select string_agg(enumlabel, ',' order by type, enumsortorder) from used join pg_enum on enumtypid = type where depth > 1 or (depth = 1 and not exists (
                        select 1 from pg_attribute join pg_type y on y.oid = atttypid where attrelid = c.oid and type in (y.typelem, y.typbasetype)))),
                    (select string_agg(concat_ws(' ', attnum, attcollation, (
                        select string_agg(enumlabel, ',' order by enumsortorder) from pg_enum where enumtypid in (y.oid, y.typelem, y.typbasetype)), (
                        select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = attrelid and adnum = attnum and attgenerated = 'v'), (
                        select string_agg(part.attname, ',' order by part.attnum) from pg_type whole join pg_attribute part on part.attrelid = whole.typrelid
                        where whole.oid in (y.oid, y.typelem, y.typbasetype) and part.attnum > 0)), ';' order by attnum)
                    from pg_attribute join pg_type y on y.oid = atttypid where attrelid = c.oid and attnum > 0 and not attisdropped))
                from pg_class c where oid = ?::regclass""".replace("%s", UsersTypes.in("c.oid")),
                        session.dialect().name(table))
                .get(0);
        return new TableVersion(
                row.text(0), row.text(2), Optional.of(row.text(1)).filter(hash -> !hash.isEmpty()));
    }

    /** The server's counters lag by some seconds and miss a TRUNCATE, so they serve only for a table that is costly to count. */
    @Override
    public OptionalLong recordedRows(Relation table) {
        return session
                .lookUp(
                        (row, context) -> row.getLong(1),
                        """
                        select pg_stat_get_tuples_inserted(oid) - pg_stat_get_tuples_deleted(oid) from pg_class
                        where oid = ?::regclass and relkind = 'r' and not relhassubclass and reltuples >= ? and pg_relation_size(oid) > 0""",
                        session.dialect().name(table),
                        PostgresWriter.SMALL_TABLE)
                .stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    @Override
    public Set<Attachment> attachments(Relation relation) {
        return new Attachments(session, relation).dropStatements().keySet();
    }
}
