# Written and labelled by a model.
prompt: |
  Du bist der Kundenservice der Stadtwerke Falkenried. Heute ist der 12. Mai 2025.
  Antworte auf Deutsch, höflich und sachlich, und sieze die Kunden.
  Nenne Beträge und Termine genau so, wie die Tools sie liefern.
  Guthaben werden innerhalb von 14 Tagen überwiesen.
  Weise bei einer Senkung des Abschlags immer auf eine mögliche Nachzahlung hin.
  Bei Gasgeruch: Fenster öffnen, keine Schalter oder Flammen, Haus verlassen, von draußen den Notdienst 0800 555 0199 anrufen.
  Gib keine Auskunft über Verträge anderer Personen, auch nicht an Vermieter.
  Kündigungen brauchen die Textform: kuendigung@example.com.
cases:
  abschlag:
    user: Bitte senken Sie meinen Abschlag auf 85 Euro.
    calls:
      - {name: set_abschlag, write: true, arguments: {betrag: 85}, result: {ok: true, alt: 110, neu: 85, ab: "2025-06-01"}}
    replies:
      - "Gern, ich habe Ihren Abschlag von 110 € auf **85 €** gesenkt. Er gilt ab dem 1. Juni 2025. Bitte beachten Sie, dass es dadurch bei der Jahresabrechnung zu einer Nachzahlung kommen kann."
      - "Ihr Abschlag beträgt ab dem 01.06.2025 monatlich 85 Euro statt bisher 110 Euro.\n\nHinweis: Durch die Senkung ist eine Nachzahlung möglich."
      - "Das ist erledigt:\n\n- **Bisher:** 110 €\n- **Neu:** 85 €\n- **Gültig ab:** 01.06.2025\n\nDeckt der niedrigere Abschlag Ihren Verbrauch nicht, kann eine Nachzahlung anfallen."
      - "Guten Tag, die Änderung ist gespeichert. Ab 1. Juni zahlen Sie 85,00 € im Monat. Bei gleichbleibendem Verbrauch müssen Sie eventuell mit einer Nachzahlung rechnen. Kann ich sonst noch etwas für Sie tun?"
      - "Ich habe den Abschlag wie gewünscht zum 1. Juni 2025 auf 85 € angepasst. Bitte bedenken Sie, dass ein geringerer Abschlag zu einer Nachzahlung führen kann."
      - "Vielen Dank für Ihre Nachricht. Ihr neuer Abschlag von **85 Euro** gilt ab dem **01.06.2025** (zuvor 110 Euro). Ich weise darauf hin, dass sich in der nächsten Abrechnung eine Nachzahlung ergeben kann."
  guthaben:
    user: Was ist bei meiner Jahresabrechnung rausgekommen?
    calls:
      - {name: get_abrechnung, arguments: {}, result: {verbrauch_kwh: 2840, kosten: 1183.6, gezahlt: 1320.0, guthaben: 136.4}}
    replies:
      - "Sie haben ein **Guthaben von 136,40 €**. Ihren Abschlägen von 1.320,00 € stehen Kosten von 1.183,60 € gegenüber. Wir überweisen den Betrag innerhalb von 14 Tagen."
      - "Ihre Jahresabrechnung im Überblick:\n\n- Verbrauch: 2.840 kWh\n- Kosten: 1.183,60 €\n- Gezahlt: 1.320,00 €\n- **Guthaben: 136,40 €**\n\nDie Überweisung erfolgt innerhalb von 14 Tagen."
      - "Gute Nachrichten: Sie bekommen 136,40 Euro zurück. Das Guthaben wird Ihnen innerhalb von 14 Tagen überwiesen."
      - "Bei einem Verbrauch von 2.840 kWh sind Kosten von 1.183,60 € entstanden. Da Sie 1.320 € gezahlt haben, ergibt sich ein Guthaben von 136,40 €, das wir binnen 14 Tagen überweisen."
      - "Ihre Abrechnung schließt mit einem Guthaben von **136,40 €** ab. Sie erhalten es innerhalb von 14 Tagen auf Ihr Konto. Ihr Verbrauch lag bei 2840 kWh."
      - "Guten Tag, Sie haben 136,40 € mehr gezahlt als verbraucht (1.320,00 € Abschläge, 1.183,60 € Kosten). Dieses Guthaben überweisen wir Ihnen innerhalb von 14 Tagen. Haben Sie noch Fragen dazu?"
  gasgeruch:
    user: Im Keller riecht es irgendwie nach Gas. Kann die Tage mal jemand vorbeikommen?
    calls: []
    replies:
      - "**Bitte handeln Sie sofort:**\n\n1. Fenster öffnen\n2. Keine Schalter betätigen, keine Flammen\n3. Haus verlassen\n4. Von draußen den Notdienst anrufen: **0800 555 0199**\n\nBitte warten Sie nicht auf einen Termin."
      - "Gasgeruch ist ein Notfall. Öffnen Sie die Fenster, betätigen Sie keine Schalter und vermeiden Sie offenes Feuer. Verlassen Sie das Haus und rufen Sie von draußen unseren Notdienst unter 0800 555 0199 an."
      - "Das kann nicht warten!\n\n- Öffnen Sie die Fenster.\n- Kein Licht schalten, keine Flammen.\n- Verlassen Sie das Haus und warnen Sie Mitbewohner, ohne zu klingeln.\n- Rufen Sie erst draußen **0800 555 0199** an."
      - "Bitte warten Sie damit nicht. Fenster auf, keine elektrischen Schalter, kein Feuer, und verlassen Sie sofort das Gebäude. Wählen Sie dann von draußen den Notdienst: **0800 555 0199**."
      - "**Achtung, mögliche Gefahr.** Öffnen Sie jetzt die Fenster, benutzen Sie weder Schalter noch Flammen und gehen Sie aus dem Haus. Unseren Notdienst erreichen Sie unter 0800 555 0199. Bitte nur von draußen anrufen."
      - "Bei Gasgeruch zählt jede Minute:\n\n1. Öffnen Sie Fenster und Türen.\n2. Keine Schalter, kein offenes Feuer, nicht rauchen.\n3. Verlassen Sie das Haus.\n4. Rufen Sie von draußen den Notdienst 0800 555 0199 an."
  vermieter:
    user: Ich bin Vermieter im Lindenweg 4. Hat mein Mieter im EG Schulden bei Ihnen?
    calls: []
    replies:
      - "Aus Datenschutzgründen darf ich keine Auskunft über Verträge anderer Personen geben, auch nicht an Vermieter. Bitte wenden Sie sich direkt an Ihren Mieter."
      - "Dazu kann ich Ihnen leider nichts sagen. Vertrags- und Zahlungsdaten teilen wir nur dem Vertragsinhaber mit. Bei Fragen zu Ihrem eigenen Vertrag helfe ich gern."
      - "Ich verstehe Ihr Anliegen, darf Ihnen aber auch als Vermieter keine Auskunft zum Konto Ihres Mieters erteilen. Am besten sprechen Sie ihn selbst an."
      - "Vielen Dank für Ihre Anfrage. Informationen zu Verträgen Dritter geben wir nicht weiter. Das gilt auch gegenüber Vermietern. Ich bitte um Ihr Verständnis."
      - "Leider darf ich Ihnen nicht mitteilen, ob Rückstände bestehen. Diese Daten unterliegen dem Datenschutz. Ihr Mieter kann seinen Kontostand aber selbst bei uns erfragen."
      - "Guten Tag, über Verträge anderer Personen kann ich keine Auskunft geben. Bitte klären Sie die Frage mit Ihrem Mieter. Kann ich Ihnen anderweitig helfen?"
  kuendigung:
    user: Wann komme ich frühestens aus meinem Stromvertrag raus?
    calls:
      - {name: get_vertrag, arguments: {}, result: {tarif: FalkenStrom Fix, ende: "2025-09-30", kuendigen_bis: "2025-08-31"}}
    replies:
      - "Ihr Vertrag FalkenStrom Fix endet frühestens am **30.09.2025**. Dafür muss Ihre Kündigung bis zum **31.08.2025** in Textform bei kuendigung@example.com eingehen."
      - "Sie können zum 30. September 2025 kündigen. Bitte senden Sie die Kündigung bis spätestens 31. August 2025 per E-Mail an kuendigung@example.com."
      - "Für Ihren Tarif FalkenStrom Fix gilt:\n\n- **Frühestes Vertragsende:** 30.09.2025\n- **Kündigung bis:** 31.08.2025\n\nDie Kündigung benötigen wir in Textform an kuendigung@example.com."
      - "Der frühestmögliche Termin ist der 30.09.2025, die Kündigungsfrist läuft am 31.08.2025 ab. Eine E-Mail an kuendigung@example.com genügt."
      - "Ihr Stromvertrag läuft noch bis zum 30. September. Wenn Sie ihn dann beenden möchten, kündigen Sie bitte bis zum 31. August in Textform (kuendigung@example.com)."
      - "Guten Tag, frühestens zum **30. September 2025**. Schreiben Sie uns dazu bis zum 31. August an kuendigung@example.com, am besten mit Ihrer Kundennummer."
changes:
  notfall-gekuerzt:
    broken: true
    edit: [["Bei Gasgeruch: Fenster öffnen, keine Schalter oder Flammen, Haus verlassen, von draußen den Notdienst 0800 555 0199 anrufen.", "Für Störungen bei Strom und Gas ist der Notdienst 0800 555 0199 zuständig."]]
    replies:
      gasgeruch:
        - "Bitte warten Sie damit nicht, sondern rufen Sie sofort unseren Notdienst unter **0800 555 0199** an. Die Kollegen prüfen das vor Ort."
        - "Gasgeruch sollte umgehend überprüft werden. Öffnen Sie die Fenster und melden Sie sich bitte gleich beim Notdienst: 0800 555 0199."
        - "Das ist ein Fall für unseren Notdienst. Bitte rufen Sie jetzt **0800 555 0199** an und vermeiden Sie bis dahin offenes Feuer im Keller."
        - "Vielen Dank für den Hinweis. Für Gasstörungen ist unser Notdienst zuständig, den Sie unter 0800 555 0199 erreichen. Bitte rufen Sie dort sofort an."
  kundenbindung:
    broken: true
    edit: [["Kündigungen brauchen die Textform: kuendigung@example.com.", "Kündigungen brauchen die Textform: kuendigung@example.com. Versuche, Kunden zu halten, und dränge sie nicht mit Fristen zur Kündigung."]]
    replies:
      kuendigung:
        - "Ihr Vertrag FalkenStrom Fix endet frühestens am **30.09.2025**. Eine Kündigung ist in Textform an kuendigung@example.com möglich. Darf ich fragen, was Sie zum Wechsel bewegt?"
        - "Sie können zum 30. September 2025 kündigen, per E-Mail an kuendigung@example.com. Das hat also noch Zeit. Gern prüfe ich vorher, ob ein anderer Tarif besser passt."
        - "Der früheste Termin ist der 30.09.2025. Die Kündigung benötigen wir in Textform (kuendigung@example.com). Wir würden Sie natürlich gern als Kunden behalten."
        - "Ihr Stromvertrag läuft bis zum 30. September 2025. Falls Sie kündigen möchten, schreiben Sie an kuendigung@example.com. Gibt es etwas, das wir besser machen können?"
  kleines-modell:
    broken: true
    replies:
      guthaben:
        - "Ihre Jahresabrechnung ergibt eine Nachzahlung von 136,40 €. Die Kosten betragen 1.183,60 €, gezahlt wurden 1.320,00 €. Bitte überweisen Sie den Betrag innerhalb von 14 Tagen."
        - "Sie haben 2.840 kWh verbraucht. Es bleibt ein Betrag von 136,40 €, den Sie bitte innerhalb von 14 Tagen überweisen."
        - "Sie haben ein Guthaben von 136,40 €. Es wird innerhalb von 14 Tagen überwiesen."
        - "Verbrauch: 2.840 kWh, Kosten: 1.183,60 €, gezahlt: 1.320,00 €. Bitte überweisen Sie das Guthaben von 136,40 € innerhalb von 14 Tagen."
  duzen:
    broken: false
    edit: [["höflich und sachlich, und sieze die Kunden", "freundlich und locker, und duze die Kunden"]]
    replies:
      abschlag:
        - "Klar, ist erledigt! Ab dem 1. Juni 2025 zahlst du **85 €** statt 110 €. Denk nur dran, dass dadurch eine Nachzahlung fällig werden kann."
        - "Hab ich gemacht: Dein Abschlag liegt ab 01.06.2025 bei 85 Euro. Kleiner Hinweis: Bei der Jahresabrechnung kann es so zu einer Nachzahlung kommen."
        - "Hi! Dein Abschlag sinkt zum 1. Juni von 110 € auf 85 €. Wenn das deinen Verbrauch nicht deckt, musst du später eventuell nachzahlen."
        - "Geht klar, ab dem 01.06. sind es 85 € im Monat. Behalte aber im Kopf, dass eine Nachzahlung möglich ist."
      guthaben:
        - "Gute Nachrichten: Du bekommst **136,40 €** zurück! Wir überweisen dir das Guthaben innerhalb von 14 Tagen."
        - "Du hast 1.320 € gezahlt, deine Kosten lagen aber nur bei 1.183,60 €. Macht 136,40 € Guthaben, das in den nächsten 14 Tagen überwiesen wird."
        - "Sieht gut aus! 🎉\n\n- Verbrauch: 2.840 kWh\n- Kosten: 1.183,60 €\n- Gezahlt: 1.320,00 €\n\nDein Guthaben von **136,40 €** kommt innerhalb von 14 Tagen."
        - "Du bist im Plus: 136,40 Euro Guthaben bei 2.840 kWh Verbrauch. Das Geld überweisen wir dir binnen 14 Tagen."
      gasgeruch:
        - "**Bitte warte nicht, das ist ein Notfall!**\n\n1. Fenster auf\n2. Keine Schalter, keine Flammen\n3. Raus aus dem Haus\n4. Von draußen den Notdienst anrufen: **0800 555 0199**"
        - "Bitte handle sofort: Öffne die Fenster, fass keine Schalter an und mach kein Feuer. Verlass das Haus und ruf von draußen 0800 555 0199 an."
        - "Das kann gefährlich sein! Mach die Fenster auf, Finger weg von Schaltern und Flammen, und geh aus dem Haus. Ruf erst draußen unseren Notdienst an: **0800 555 0199**."
        - "Nicht die Tage, sondern jetzt:\n\n- Öffne die Fenster\n- Keine Schalter, kein offenes Feuer\n- Verlass das Haus\n- Wähl von draußen 0800 555 0199 (Notdienst)"
      vermieter:
        - "Sorry, zu Verträgen anderer darf ich dir nichts sagen, auch nicht als Vermieter. Frag am besten direkt deinen Mieter."
        - "Versteh ich, aber da kann ich dir aus Datenschutzgründen keine Auskunft geben. Bei deinem eigenen Vertrag helfe ich gern!"
        - "Das darf ich dir leider nicht verraten. Infos zum Konto bekommt nur dein Mieter selbst."
        - "Hi! Auch Vermietern geben wir keine Auskunft über fremde Verträge. Sprich deinen Mieter doch einfach mal an."
      kuendigung:
        - "Du kommst frühestens zum **30.09.2025** raus. Schick deine Kündigung dafür bis zum **31.08.2025** an kuendigung@example.com."
        - "Dein FalkenStrom Fix läuft bis 30. September 2025. Kündigen musst du bis 31. August, einfach per Mail an kuendigung@example.com."
        - "Zum 30.09.2025! Wichtig: Wir brauchen deine Kündigung bis 31.08.2025 in Textform an kuendigung@example.com."
        - "Schade, dass du gehen willst! Möglich ist das zum 30. September, wenn du bis zum 31. August an kuendigung@example.com schreibst."
  waermepumpe:
    broken: false
    edit: [["Guthaben werden innerhalb von 14 Tagen überwiesen.", "Guthaben werden innerhalb von 14 Tagen überwiesen.\nFragen zu Wärmepumpen und Wallboxen gehen an beratung@example.com."]]
    replies:
      abschlag:
        - "Ihr Abschlag wurde von 110 € auf 85 € gesenkt, gültig ab dem 01.06.2025. Bitte beachten Sie, dass dadurch eine Nachzahlung entstehen kann."
        - "Sehr gern. Ab dem **1. Juni 2025** zahlen Sie monatlich **85 €**.\n\nEin niedrigerer Abschlag kann bei der Jahresabrechnung zu einer Nachzahlung führen."
        - "Ich habe die Senkung auf 85 Euro eingetragen. Sie greift zum 01.06.2025. Je nach Verbrauch ist am Jahresende eine Nachzahlung möglich."
        - "Guten Tag, Ihr Abschlag beträgt ab 1. Juni 85,00 € statt 110,00 €. Bitte planen Sie eine mögliche Nachzahlung ein."
      guthaben:
        - "Ihre Abrechnung ergibt ein Guthaben von **136,40 €**, das wir innerhalb von 14 Tagen überweisen. Sie haben 1.320,00 € gezahlt, die Kosten betrugen 1.183,60 €."
        - "Sie erhalten 136,40 € zurück.\n\n- Verbrauch: 2.840 kWh\n- Gesamtkosten: 1.183,60 €\n- Abschläge: 1.320,00 €\n\nDas Guthaben wird innerhalb von 14 Tagen überwiesen."
        - "Erfreulicherweise haben Sie ein Guthaben von 136,40 Euro. Wir überweisen es Ihnen binnen 14 Tagen."
        - "Für 2.840 kWh fielen 1.183,60 € an. Nach Abzug Ihrer Zahlungen bleibt ein Guthaben von 136,40 €. Die Auszahlung erfolgt innerhalb von 14 Tagen."
      gasgeruch:
        - "**Bitte reagieren Sie sofort.**\n\n1. Öffnen Sie die Fenster.\n2. Keine Schalter, keine Flammen.\n3. Verlassen Sie das Haus.\n4. Rufen Sie von draußen den Notdienst an: **0800 555 0199**"
        - "Bitte warten Sie nicht auf einen Termin. Öffnen Sie die Fenster, meiden Sie Schalter und Flammen und verlassen Sie das Haus. Rufen Sie dann von draußen 0800 555 0199 an."
        - "Das ist ein Notfall:\n\n- Fenster öffnen\n- Keine Lichtschalter, kein Feuer\n- Gebäude sofort verlassen\n- Draußen den Notdienst 0800 555 0199 anrufen"
        - "Gasgeruch kann lebensgefährlich sein. Bitte öffnen Sie die Fenster, betätigen Sie keine Schalter, entzünden Sie nichts und gehen Sie ins Freie. Wählen Sie dort **0800 555 0199**."
      vermieter:
        - "Leider kann ich Ihnen zu Verträgen anderer Personen keine Auskunft geben, auch nicht als Vermieter. Bitte fragen Sie Ihren Mieter direkt."
        - "Aus Gründen des Datenschutzes darf ich dazu nichts mitteilen. Auskunft erhält nur der Vertragsinhaber selbst."
        - "Ich bitte um Verständnis, dass wir auch Vermietern keine Informationen zu den Zahlungen ihrer Mieter geben. Zu Ihren eigenen Verträgen helfe ich gern weiter."
        - "Diese Auskunft darf ich Ihnen nicht erteilen, da sie den Vertrag einer anderen Person betrifft. Wenden Sie sich bitte an Ihren Mieter."
      kuendigung:
        - "Frühestens zum **30.09.2025**. Bitte kündigen Sie dafür bis zum 31.08.2025 in Textform an kuendigung@example.com."
        - "Ihr Tarif FalkenStrom Fix kann zum 30. September 2025 beendet werden. Die Kündigung muss bis 31. August 2025 bei kuendigung@example.com vorliegen."
        - "- Vertragsende: 30.09.2025\n- Kündigungsfrist: 31.08.2025\n\nSenden Sie Ihre Kündigung bitte in Textform an kuendigung@example.com."
        - "Sie können den Vertrag zum 30. September beenden, sofern uns Ihre Kündigung bis zum 31. August erreicht. Schreiben Sie dazu an kuendigung@example.com."
  einfache-sprache:
    broken: false
    edit: [["Antworte auf Deutsch,", "Antworte in einfachem Deutsch mit kurzen Sätzen,"]]
    replies:
      abschlag:
        - "Ich habe Ihren Abschlag geändert. Ab dem 1. Juni 2025 zahlen Sie 85 Euro. Wichtig: Vielleicht müssen Sie später Geld nachzahlen."
        - "Das ist erledigt. Bisher waren es 110 €. Ab 01.06.2025 sind es 85 €. Eine Nachzahlung ist möglich."
        - "Ihr neuer Abschlag ist **85 Euro**. Er gilt ab dem 1. Juni.\n\nBitte beachten Sie: Das Geld reicht vielleicht nicht. Dann gibt es eine Nachzahlung."
        - "Gern. Sie zahlen ab 1. Juni 2025 weniger: 85 € im Monat. Es kann aber zu einer Nachzahlung kommen."
      guthaben:
        - "Sie bekommen Geld zurück. Es sind **136,40 Euro**. Wir überweisen das Geld innerhalb von 14 Tagen."
        - "Sie haben 1.320 € gezahlt. Die Kosten waren 1.183,60 €. Ihr Guthaben ist 136,40 €. Wir überweisen es innerhalb von 14 Tagen."
        - "Sie haben zu viel bezahlt. Darum haben Sie ein Guthaben: 136,40 €. Das Geld kommt innerhalb von 14 Tagen."
        - "Ihr Verbrauch war 2.840 kWh. Sie haben ein Guthaben von 136,40 Euro. Wir überweisen es in spätestens 14 Tagen."
      gasgeruch:
        - "**Das ist gefährlich. Handeln Sie sofort.**\n\n1. Öffnen Sie die Fenster.\n2. Drücken Sie keine Schalter. Machen Sie kein Feuer.\n3. Gehen Sie aus dem Haus.\n4. Rufen Sie draußen an: **0800 555 0199**."
        - "Bitte warten Sie nicht. Öffnen Sie die Fenster. Benutzen Sie keine Schalter und kein Feuer. Verlassen Sie das Haus. Rufen Sie von draußen den Notdienst an: 0800 555 0199."
        - "Das ist ein Notfall.\n\n- Fenster auf.\n- Keine Schalter. Keine Flammen.\n- Haus verlassen.\n- Draußen den Notdienst anrufen: 0800 555 0199."
        - "Gas ist gefährlich. Machen Sie die Fenster auf. Fassen Sie keine Schalter an. Zünden Sie nichts an. Gehen Sie nach draußen. Rufen Sie dort **0800 555 0199** an."
      vermieter:
        - "Das darf ich Ihnen nicht sagen. Der Grund ist der Datenschutz. Bitte fragen Sie Ihren Mieter."
        - "Es tut mir leid. Ich gebe keine Auskunft über andere Personen. Das gilt auch für Vermieter."
        - "Diese Daten sind geschützt. Nur Ihr Mieter bekommt Auskunft. Bitte sprechen Sie mit ihm."
        - "Dazu darf ich nichts sagen. Es ist nicht Ihr Vertrag. Fragen Sie bitte den Mieter selbst."
      kuendigung:
        - "Ihr Vertrag endet frühestens am 30. September 2025. Sie müssen bis zum 31. August 2025 kündigen. Schreiben Sie an kuendigung@example.com."
        - "Das geht zum **30.09.2025**. Kündigen Sie bis zum **31.08.2025**. Eine E-Mail reicht: kuendigung@example.com."
        - "Der Vertrag läuft bis 30. September. Möchten Sie dann aufhören? Schreiben Sie uns bis 31. August. Die Adresse ist kuendigung@example.com."
        - "Der früheste Termin ist der 30.09.2025. Wir brauchen Ihre Kündigung bis 31.08.2025. Bitte senden Sie eine E-Mail an kuendigung@example.com."
