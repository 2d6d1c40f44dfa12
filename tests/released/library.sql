BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('2');
CREATE TABLE fact_checks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	fingerprint VARCHAR(64) NOT NULL, 
	rating VARCHAR(16) NOT NULL, 
	date VARCHAR(10), 
	claim TEXT NOT NULL, 
	original_rating TEXT NOT NULL, 
	explanation TEXT NOT NULL, 
	publisher TEXT NOT NULL, 
	url TEXT NOT NULL, 
	language TEXT NOT NULL, 
	translated_claim TEXT NOT NULL, 
	translated_explanation TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	wordings JSON NOT NULL, 
	opposites JSON NOT NULL, revised BIGINT DEFAULT '0' NOT NULL, 
	UNIQUE (fingerprint)
);
INSERT INTO "fact_checks" VALUES(1,'3988a291511aa30be034d8da219a5a4adc9babe2f97fc5078c0af64360c43057','false','2024-03-05','The Marlow Bay ferry will stop running for good in June.','Pants on fire','The harbour''s timetable lists sailings for the whole year.','Marlow Bay Courier','https://news.example/ferry','en','马洛湾渡轮将于六月永久停航。','港口时刻表列有全年的班次。','courier.csv','["Marlow Bay is losing its ferry in June."]','["The Marlow Bay ferry will keep running after June."]',1709600000000);
INSERT INTO "fact_checks" VALUES(2,'cf98f6c943a4ad1b82b46039c79a8b86c61a7de583faf64bf171d74a6ef724d0','true','2024-04-18','青禾市图书馆从五月起每天开放到晚上十点。','属实','图书馆已公布新的开放时间。','青禾日报','https://news.example/library','zh','From May, Qinghe''s library is open until ten every night.','The library has published its new hours.','qinghe.jsonl','["\u9752\u79be\u5e02\u56fe\u4e66\u9986\u4e94\u6708\u8d77\u5ef6\u957f\u5230\u665a\u4e0a\u5341\u70b9\u95ed\u9986\u3002"]','["\u9752\u79be\u5e02\u56fe\u4e66\u9986\u4e94\u6708\u8d77\u4e0d\u4f1a\u5ef6\u957f\u5f00\u653e\u65f6\u95f4\u3002"]',1713400000000);
INSERT INTO "fact_checks" VALUES(3,'a0bcf6b54d8198aa78756658834b1baae4a578006e89962afdbc72bf1817b577','mixed','2024-05-21','Parking in Marlow Bay is free at weekends.','Half true','It is free on Sundays only.','Marlow Bay Courier','https://news.example/parking','en','马洛湾周末停车免费。','只有星期日免费。','courier.csv','["Nobody pays to park in Marlow Bay at the weekend."]','["Marlow Bay charges for parking at weekends."]',1716200000000);
INSERT INTO "fact_checks" VALUES(4,'76ba4634614a235c2d7397699b709c19a395edc55649759dfc24787819191f43','false','2024-06-02','The tap water in Marlow Bay has been poisoned.','false','This week''s samples were all within the legal limits.','Marlow Bay Courier','https://news.example/water','en','','','editor','["Tell everyone: the tap water in Marlow Bay has been poisoned by the old tannery, so do not drink it!"]','[]',1798375446179);
CREATE TABLE library_state (
	id INTEGER NOT NULL, 
	change_token VARCHAR(32), 
	PRIMARY KEY (id)
);
INSERT INTO "library_state" VALUES(1,'80f30f4b79f9466b9180fb19ec1e19fb');
CREATE TABLE reports (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	fingerprint VARCHAR(64) NOT NULL, 
	rumour VARCHAR(16) NOT NULL, 
	gist JSON NOT NULL, 
	text TEXT NOT NULL, 
	reason VARCHAR(16) NOT NULL, 
	verdict VARCHAR(16) NOT NULL, 
	created DATETIME NOT NULL, 
	label VARCHAR(16), 
	fact_check_id INTEGER, 
	UNIQUE (fingerprint)
);
INSERT INTO "reports" VALUES(1,'5b5e4aac7f1ec42d9121d6b44a96e16706e5281dfb3a70d479ffca33bf19e4e7','cc5912d7cf7474a3','[" ba", " dr", " ma", " no", " ol", " po", " ta", " wa", "ann", "ap ", "arl", "ate", "ay ", "bay", "dri", "er ", "eri", "ink", "iso", "ld ", "low", "mar", "ner", "nk ", "nne", "not", "not=drink", "ois", "old", "on ", "ot ", "ow ", "poi", "ri ", "rin", "rlo", "son", "tan", "tap", "ter", "wat"]','Tell everyone: the tap water in Marlow Bay has been poisoned by the old tannery, so do not drink it!','ask','unsure','2026-12-27 12:44:05.923326',NULL,4);
INSERT INTO "reports" VALUES(2,'2adc27b9d760603b57123a92134a8cbe1468ada67a342d24fb3299af69d0ebe7','549b80f29fa316fb','[" bu", " ca", " co", " cu", " do", " ev", " fe", " go", " mo", " ne", " pa", " tr", "ar ", "ark", "ay ", "bui", "car", "cil", "ck ", "cou", "cut", "day", "dow", "ee ", "enw", "eri", "eve", "ext", "fen", "go ", "ick", "il ", "ild", "ld ", "mon", "nci", "nda", "nex", "nwi", "ond", "oun", "own", "par", "ree", "ri ", "rk ", "tre", "uil", "unc", "ut ", "ver", "wic", "wn ", "xt "]','The council is going to cut down every tree in Fenwick Park next Monday to build a car park.','ask','no_claim','2026-12-27 12:44:05.999992',NULL,NULL);
INSERT INTO "reports" VALUES(3,'1d35509099701e535f7f4494d65aec6ad751c26f1b65b27e9c1f84d4cc0ef8f0','549b80f29fa316fb','[" bu", " ca", " co", " cu", " do", " ev", " fe", " go", " mo", " ne", " pa", " tr", "ar ", "ark", "ay ", "bui", "car", "cil", "ck ", "cou", "cut", "day", "dow", "ee ", "enw", "eri", "eve", "ext", "fen", "go ", "ick", "il ", "ild", "ld ", "mon", "nci", "nda", "nex", "nwi", "ond", "oun", "own", "par", "ree", "ri ", "rk ", "tre", "uil", "unc", "ut ", "ver", "wic", "wn ", "xt "]','The council is going to cut down every tree in Fenwick Park next Monday to build a car park.','wrong','no_claim','2026-12-27 12:44:06.007586',NULL,NULL);
INSERT INTO "reports" VALUES(4,'e4b5155e99a33099b08b957a1ae85f209893788d6b916bda9fe33c2c51b03163','9074731ecd0d93c4','["\u4e00", "\u4e00\u4e2a\u6708", "\u4e00\u8d77", "\u4e0b", "\u4e0b\u5468", "\u4e92", "\u4e92\u76f8", "\u505c", "\u505c\u8bfe", "\u544a", "\u5468", "\u5b66", "\u5bb6", "\u5bb6\u957f", "\u5c0f", "\u5c0f\u5b66", "\u5e02", "\u6240", "\u6240\u6709", "\u6708", "\u6709", "\u76f8", "\u79be", "\u8bf7", "\u8bfe", "\u8d77", "\u8f6c", "\u8f6c\u544a", "\u957f", "\u9752", "\u9752\u79be"]','青禾市所有小学下周一起停课一个月，请家长互相转告。','ask','no_claim','2026-12-27 12:44:06.094360',NULL,NULL);
INSERT INTO "reports" VALUES(5,'6f345c757112909e3af2c426ab3ca0c08333986039681c7f7d75923db55bda51','ecc52c4b778fe205','[" af", " al", " pi", " sa", " se", "aft", "all", "atu", "ay ", "cni", "day", "ee ", "ern", "fte", "ic ", "icn", "ll ", "nic", "noo", "on ", "oon", "pic", "rda", "rno", "sat", "see", "ter", "tur", "urd"]','See you all at the picnic on Saturday afternoon.','wrong','no_claim','2026-12-27 12:44:06.149293','no_claim',NULL);
CREATE TABLE shares (
	token VARCHAR(32) NOT NULL, 
	text TEXT NOT NULL, 
	result JSON NOT NULL, 
	language VARCHAR(8) NOT NULL, 
	created DATETIME NOT NULL, 
	PRIMARY KEY (token)
);
INSERT INTO "shares" VALUES('VNmsisB-b1VUQEzj884gXAmg','The Marlow Bay ferry will stop running for good in June.','{"text": "The Marlow Bay ferry will stop running for good in June.", "language": "en", "verdict": "fake", "basis": "fact_check", "fake_probability": 0.1739, "segments": [{"text": "The ", "weight": 0.0}, {"text": "Marlow", "weight": 0.7}, {"text": " ", "weight": 0.0}, {"text": "Bay", "weight": 0.859}, {"text": " ", "weight": 0.0}, {"text": "ferry", "weight": 0.71}, {"text": " will ", "weight": 0.0}, {"text": "stop", "weight": 0.85}, {"text": " ", "weight": 0.0}, {"text": "running", "weight": 0.805}, {"text": " ", "weight": 0.0}, {"text": "for", "weight": 0.266}, {"text": " ", "weight": 0.0}, {"text": "good", "weight": 0.811}, {"text": " ", "weight": 0.0}, {"text": "in", "weight": 0.5}, {"text": " ", "weight": 0.0}, {"text": "June", "weight": 0.752}, {"text": ".", "weight": 0.0}], "claims": [{"start": 0, "end": 56, "verdict": "fake", "basis": "fact_check", "fake_probability": 0.1739, "evidence": [{"claim": "The Marlow Bay ferry will stop running for good in June.", "rating": "false", "stance": "agrees", "explanation": "The harbour''s timetable lists sailings for the whole year.", "publisher": "Marlow Bay Courier", "url": "https://news.example/ferry", "date": "2024-03-05", "original_rating": "Pants on fire", "origin": "courier.csv", "id": 1}]}], "obstacle": null, "unverified": 0, "html": "The <mark data-weight=\"0.7\">Marlow</mark> <mark data-weight=\"0.859\">Bay</mark> <mark data-weight=\"0.71\">ferry</mark> will <mark data-weight=\"0.85\">stop</mark> <mark data-weight=\"0.805\">running</mark> <mark data-weight=\"0.266\">for</mark> <mark data-weight=\"0.811\">good</mark> <mark data-weight=\"0.5\">in</mark> <mark data-weight=\"0.752\">June</mark>."}','en','2026-12-27 12:44:06.704602');
CREATE TABLE sign_ins (
	token VARCHAR(32) NOT NULL, 
	created DATETIME NOT NULL, 
	PRIMARY KEY (token)
);
CREATE TABLE signing_key (
	"key" VARCHAR(64) NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "signing_key" VALUES('e7a0fe6266ffe52f520110eaf89390874c519e81ba81112c5d4f5f6693f4e7be');
CREATE INDEX ix_reports_rumour ON reports (rumour);
CREATE INDEX ix_shares_created ON shares (created);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('fact_checks',4);
INSERT INTO "sqlite_sequence" VALUES('reports',5);
COMMIT;
