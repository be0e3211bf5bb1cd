ALTER TABLE reminder ADD COLUMN rrule TEXT;
ALTER TABLE reminder ADD COLUMN calendar TEXT NOT NULL DEFAULT 'gregorian';
-- The zone in which due_at was worked out. The first tick fills it in.
ALTER TABLE reminder ADD COLUMN zone TEXT;
ALTER TABLE reminder ADD COLUMN routine INTEGER NOT NULL DEFAULT 0;

UPDATE reminder SET rrule = CASE repeat
    WHEN 'daily' THEN 'FREQ=DAILY'
    WHEN 'weekdays' THEN 'FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR'
    WHEN 'weekly' THEN 'FREQ=WEEKLY'
    WHEN 'monthly' THEN 'FREQ=MONTHLY' || CASE WHEN substr(wall_at, 9, 2) > '28'
        THEN ';BYMONTHDAY=' || substr(wall_at, 9, 2) || ',-1;BYSETPOS=1' ELSE '' END
END;

ALTER TABLE message ADD COLUMN reminder_id TEXT;
ALTER TABLE message ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
CREATE INDEX message_by_reminder ON message (reminder_id) WHERE reminder_id NOTNULL;

ALTER TABLE concern ADD COLUMN yearly TEXT;
CREATE INDEX concern_by_year ON concern (yearly) WHERE yearly NOTNULL;
