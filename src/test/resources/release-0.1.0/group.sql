CREATE TABLE public.textspool_04e81561_job_execution (
    jobexecutionid bigint NOT NULL,
    jobinstanceid bigint NOT NULL,
    version integer,
    createtime timestamp with time zone,
    starttime timestamp with time zone,
    endtime timestamp with time zone,
    lastupdatedtime timestamp with time zone,
    batchstatus text,
    exitstatus text,
    jobparameters text,
    restartposition text
);
CREATE SEQUENCE public.textspool_04e81561_job_execution_jobexecutionid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.textspool_04e81561_job_execution_jobexecutionid_seq OWNED BY public.textspool_04e81561_job_execution.jobexecutionid;
CREATE TABLE public.textspool_04e81561_job_instance (
    jobinstanceid bigint NOT NULL,
    version integer,
    jobname text,
    applicationname text
);
CREATE SEQUENCE public.textspool_04e81561_job_instance_jobinstanceid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.textspool_04e81561_job_instance_jobinstanceid_seq OWNED BY public.textspool_04e81561_job_instance.jobinstanceid;
CREATE TABLE public.textspool_04e81561_partition_execution (
    partitionexecutionid integer NOT NULL,
    stepexecutionid bigint NOT NULL,
    version integer,
    batchstatus text,
    exitstatus text,
    executionexception text,
    persistentuserdata bytea,
    readercheckpointinfo bytea,
    writercheckpointinfo bytea
);
CREATE TABLE public.textspool_04e81561_step_execution (
    stepexecutionid bigint NOT NULL,
    jobexecutionid bigint NOT NULL,
    version integer,
    stepname text,
    starttime timestamp with time zone,
    endtime timestamp with time zone,
    batchstatus text,
    exitstatus text,
    executionexception text,
    persistentuserdata bytea,
    readcount bigint,
    writecount bigint,
    commitcount bigint,
    rollbackcount bigint,
    readskipcount bigint,
    processskipcount bigint,
    filtercount bigint,
    writeskipcount bigint,
    readercheckpointinfo bytea,
    writercheckpointinfo bytea
);
CREATE SEQUENCE public.textspool_04e81561_step_execution_stepexecutionid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.textspool_04e81561_step_execution_stepexecutionid_seq OWNED BY public.textspool_04e81561_step_execution.stepexecutionid;
CREATE TABLE public.textspool_attempt (
    queue text NOT NULL,
    id text NOT NULL,
    node text NOT NULL,
    waiting_as text,
    requests integer NOT NULL,
    entry text NOT NULL,
    written timestamp with time zone NOT NULL
);
CREATE UNLOGGED TABLE public.textspool_budget (
    queue text NOT NULL,
    gateway text NOT NULL,
    free_at timestamp with time zone NOT NULL
);
CREATE TABLE public.textspool_node (
    token text NOT NULL,
    queue text NOT NULL,
    holder text NOT NULL,
    heartbeat timestamp with time zone NOT NULL,
    stop boolean DEFAULT false NOT NULL
);
CREATE TABLE public.textspool_queue (
    id text NOT NULL,
    format integer NOT NULL
);
ALTER TABLE ONLY public.textspool_04e81561_job_execution ALTER COLUMN jobexecutionid SET DEFAULT nextval('public.textspool_04e81561_job_execution_jobexecutionid_seq'::regclass);
ALTER TABLE ONLY public.textspool_04e81561_job_instance ALTER COLUMN jobinstanceid SET DEFAULT nextval('public.textspool_04e81561_job_instance_jobinstanceid_seq'::regclass);
ALTER TABLE ONLY public.textspool_04e81561_step_execution ALTER COLUMN stepexecutionid SET DEFAULT nextval('public.textspool_04e81561_step_execution_stepexecutionid_seq'::regclass);
INSERT INTO public.textspool_04e81561_job_execution VALUES (1, 1, NULL, '2026-12-26 09:40:17.425+00', '2026-12-26 09:40:17.441+00', '2026-12-26 09:40:18.191+00', '2026-12-26 09:40:18.191+00', 'COMPLETED', 'COMPLETED_WITH_UNSENT', 'backoff = 1h
holder = 6d5e6002-718e-4a55-9043-077de9f97cbb
workers = 1
', NULL);
INSERT INTO public.textspool_04e81561_job_execution VALUES (2, 2, NULL, '2026-12-26 09:40:20.172+00', '2026-12-26 09:40:20.188+00', '2026-12-26 09:40:20.384+00', '2026-12-26 09:40:20.384+00', 'COMPLETED', 'COMPLETED_WITH_UNSENT', 'holder = 7e633a99-72b9-422f-935a-221f2bb5eeed
in-doubt = hold
workers = 1
', NULL);
INSERT INTO public.textspool_04e81561_job_execution VALUES (3, 3, NULL, '2026-12-26 09:40:22.517+00', '2026-12-26 09:40:22.526+00', NULL, '2026-12-26 09:40:22.526+00', 'STARTED', NULL, 'rate = 1/h
holder = ea96f459-d9a0-49b3-b508-4aa25d45854f
workers = 1
', NULL);
INSERT INTO public.textspool_04e81561_job_instance VALUES (1, NULL, 'textspool', NULL);
INSERT INTO public.textspool_04e81561_job_instance VALUES (2, NULL, 'textspool', NULL);
INSERT INTO public.textspool_04e81561_job_instance VALUES (3, NULL, 'textspool', NULL);
INSERT INTO public.textspool_04e81561_partition_execution VALUES (0, 1, NULL, 'COMPLETED', 'COMPLETED', NULL, NULL, NULL, NULL);
INSERT INTO public.textspool_04e81561_partition_execution VALUES (0, 2, NULL, 'COMPLETED', 'COMPLETED', NULL, NULL, NULL, NULL);
INSERT INTO public.textspool_04e81561_partition_execution VALUES (0, 3, NULL, 'STARTED', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.textspool_04e81561_step_execution VALUES (1, 1, NULL, 'drain', '2026-12-26 09:40:17.458+00', '2026-12-26 09:40:18.189+00', 'COMPLETED', 'COMPLETED_WITH_UNSENT', NULL, '\xaced00057402087b2273656e74223a312c226465666572726564223a322c226661696c6564223a312c2268656c64223a302c22696e446f756274223a302c2277616974696e67223a302c226e6f74447565223a302c226d65737361676573223a5b7b226f7574636f6d65223a226661696c6564222c2266696c65223a226661696c65642e6a736f6e222c226964223a2264613130393439322d373863352d343135392d383134332d353765366662653333396665222c22746f223a222b3132303235353530313031222c22726561736f6e223a2248545450203430303a206e6f20737563682068616e64736574227d2c7b226f7574636f6d65223a226465666572726564222c2266696c65223a2264656665727265642e6a736f6e222c226964223a2261376330363839632d373263352d346662612d626662392d303163633034303137313664222c22746f223a222b3132303235353530313031222c22726561736f6e223a2248545450203430383a206c61746572227d2c7b226f7574636f6d65223a226465666572726564222c2266696c65223a22726574726965642e6a736f6e222c226964223a2236393466336261612d623939322d343331642d616166342d643935396338363633306132222c22746f223a222b3132303235353530313031222c22726561736f6e223a2248545450203430383a206c61746572227d5d2c226e6f7469636573223a5b5d7d', 4, 1, 1, 0, 0, 1, 2, 0, NULL, NULL);
INSERT INTO public.textspool_04e81561_step_execution VALUES (2, 2, NULL, 'drain', '2026-12-26 09:40:20.197+00', '2026-12-26 09:40:20.382+00', 'COMPLETED', 'COMPLETED_WITH_UNSENT', NULL, '\xaced00057402117b2273656e74223a302c226465666572726564223a302c226661696c6564223a302c2268656c64223a312c22696e446f756274223a312c2277616974696e67223a302c226e6f74447565223a322c226d65737361676573223a5b7b226f7574636f6d65223a22696e2d646f756274222c2266696c65223a2268656c642e6a736f6e222c226964223a2239373037666236642d653234642d343638392d386334392d656235333933386330616136222c22746f223a222b3132303235353530313031222c22726561736f6e223a2274686520636f6e6e656374696f6e2062726f6b6520616674657220746865207265717565737420686164206c656674227d2c7b226f7574636f6d65223a2268656c64222c2266696c65223a2268656c642e6a736f6e222c226964223a2239373037666236642d653234642d343638392d386334392d656235333933386330616136222c22746f223a222b3132303235353530313031222c22726561736f6e223a226974206d61792068617665206265656e2073656e743a2074686520636f6e6e656374696f6e2062726f6b6520616674657220746865207265717565737420686164206c656674227d5d2c226e6f7469636573223a5b2274686520676174657761792063616e6e6f7420626520757365643a2048545450203430313a206e6f3b20676f696e67206f6e207769746820746865206f74686572206761746577617973225d7d', 1, 0, 1, 0, 0, 1, 0, 0, NULL, NULL);
INSERT INTO public.textspool_04e81561_step_execution VALUES (3, 3, NULL, 'drain', '2026-12-26 09:40:22.541+00', NULL, 'STARTED', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.textspool_attempt VALUES ('04e81561-e19e-4b99-b059-5288ed109bbe', 'a7c0689c-72c5-4fba-bfb9-01cc0401716d', '6d5e6002-718e-4a55-9043-077de9f97cbb', '40/1798278015852407697/textspool-a7c0689c-72c5-4fba-bfb9-01cc0401716d-deferred.json', 3, '{"id":"a7c0689c-72c5-4fba-bfb9-01cc0401716d","name":"textspool-a7c0689c-72c5-4fba-bfb9-01cc0401716d-deferred.json","size":40,"modified":1798278015852407697,"sha256":"e96201aaa1547f4fead06fb713b339408d2c32ecd86d9d9cc3a5e0e54818a996","result":"fault","time":1798278018036,"execution":1,"gateway":"default","hold":false,"reason":"HTTP 408: later","dueAt":"2026-12-26T10:29:00.924026260Z","requests":3,"attempts":3,"inDoubt":0,"unanswered":0,"deferrals":1,"troubleSince":"2026-12-26T09:40:18.036026260Z"}', '2026-12-26 09:40:18.040543+00');
INSERT INTO public.textspool_attempt VALUES ('04e81561-e19e-4b99-b059-5288ed109bbe', '694f3baa-b992-431d-aaf4-d959c86630a2', '6d5e6002-718e-4a55-9043-077de9f97cbb', '39/1798278015852407697/textspool-694f3baa-b992-431d-aaf4-d959c86630a2-retried.json', 3, '{"id":"694f3baa-b992-431d-aaf4-d959c86630a2","name":"textspool-694f3baa-b992-431d-aaf4-d959c86630a2-retried.json","size":39,"modified":1798278015852407697,"sha256":"6ed902841b68f72880046897246322cb956d70e54b868e39b41143df6e746ffe","result":"fault","time":1798278018159,"execution":1,"gateway":"default","hold":false,"reason":"HTTP 408: later","dueAt":"2026-12-26T10:28:55.600152583Z","requests":3,"attempts":3,"inDoubt":0,"unanswered":0,"deferrals":1,"troubleSince":"2026-12-26T09:40:18.159152583Z"}', '2026-12-26 09:40:18.168208+00');
INSERT INTO public.textspool_attempt VALUES ('04e81561-e19e-4b99-b059-5288ed109bbe', 'df1a616c-0d2a-4656-baeb-870489aa70fd', 'ea96f459-d9a0-49b3-b508-4aa25d45854f', NULL, 1, '{"id":"df1a616c-0d2a-4656-baeb-870489aa70fd","name":"claimed.json","size":39,"modified":1798278020459978607,"sha256":"c3aa2c981beac7b4cf7b82bd324b4718fb7bb77e34fea5cdc17a84cf3f322fe7","result":"sending","time":1798278022624,"execution":3,"gateway":"default","hold":false,"reason":"","requests":1,"attempts":0,"inDoubt":0,"unanswered":0,"deferrals":0}', '2026-12-26 09:40:22.62611+00');
INSERT INTO public.textspool_budget VALUES ('04e81561-e19e-4b99-b059-5288ed109bbe', 'default', '2026-12-26 10:40:58.623558+00');
INSERT INTO public.textspool_node VALUES ('ea96f459-d9a0-49b3-b508-4aa25d45854f', '04e81561-e19e-4b99-b059-5288ed109bbe', '{"token":"ea96f459-d9a0-49b3-b508-4aa25d45854f","role":"run","host":"node1","pid":25240,"user":"root","since":"2026-12-26T09:40:21Z"}', '2026-12-26 09:40:24.139223+00', false);
INSERT INTO public.textspool_queue VALUES ('04e81561-e19e-4b99-b059-5288ed109bbe', 1);
SELECT pg_catalog.setval('public.textspool_04e81561_job_execution_jobexecutionid_seq', 3, true);
SELECT pg_catalog.setval('public.textspool_04e81561_job_instance_jobinstanceid_seq', 3, true);
SELECT pg_catalog.setval('public.textspool_04e81561_step_execution_stepexecutionid_seq', 3, true);
ALTER TABLE ONLY public.textspool_04e81561_job_execution
    ADD CONSTRAINT textspool_04e81561_job_execution_pkey PRIMARY KEY (jobexecutionid);
ALTER TABLE ONLY public.textspool_04e81561_job_instance
    ADD CONSTRAINT textspool_04e81561_job_instance_pkey PRIMARY KEY (jobinstanceid);
ALTER TABLE ONLY public.textspool_04e81561_partition_execution
    ADD CONSTRAINT textspool_04e81561_partition_execution_pkey PRIMARY KEY (stepexecutionid, partitionexecutionid);
ALTER TABLE ONLY public.textspool_04e81561_step_execution
    ADD CONSTRAINT textspool_04e81561_step_execution_pkey PRIMARY KEY (stepexecutionid);
ALTER TABLE ONLY public.textspool_attempt
    ADD CONSTRAINT textspool_attempt_pkey PRIMARY KEY (queue, id);
ALTER TABLE ONLY public.textspool_budget
    ADD CONSTRAINT textspool_budget_pkey PRIMARY KEY (queue, gateway);
ALTER TABLE ONLY public.textspool_node
    ADD CONSTRAINT textspool_node_pkey PRIMARY KEY (token);
ALTER TABLE ONLY public.textspool_queue
    ADD CONSTRAINT textspool_queue_pkey PRIMARY KEY (id);
CREATE INDEX textspool_attempt_queue_waiting_as_idx ON public.textspool_attempt USING btree (queue, waiting_as) WHERE (waiting_as IS NOT NULL);
ALTER TABLE ONLY public.textspool_04e81561_job_execution
    ADD CONSTRAINT textspool_04e81561_job_execution_jobinstanceid_fkey FOREIGN KEY (jobinstanceid) REFERENCES public.textspool_04e81561_job_instance(jobinstanceid) ON DELETE CASCADE;
ALTER TABLE ONLY public.textspool_04e81561_partition_execution
    ADD CONSTRAINT textspool_04e81561_partition_execution_stepexecutionid_fkey FOREIGN KEY (stepexecutionid) REFERENCES public.textspool_04e81561_step_execution(stepexecutionid) ON DELETE CASCADE;
ALTER TABLE ONLY public.textspool_04e81561_step_execution
    ADD CONSTRAINT textspool_04e81561_step_execution_jobexecutionid_fkey FOREIGN KEY (jobexecutionid) REFERENCES public.textspool_04e81561_job_execution(jobexecutionid) ON DELETE CASCADE;
ALTER TABLE ONLY public.textspool_attempt
    ADD CONSTRAINT textspool_attempt_queue_fkey FOREIGN KEY (queue) REFERENCES public.textspool_queue(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.textspool_budget
    ADD CONSTRAINT textspool_budget_queue_fkey FOREIGN KEY (queue) REFERENCES public.textspool_queue(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.textspool_node
    ADD CONSTRAINT textspool_node_queue_fkey FOREIGN KEY (queue) REFERENCES public.textspool_queue(id) ON DELETE CASCADE;
