Attribute VB_Name = "XlcalExcelOnly"
' The ribbon's calls that only Excel itself can run. The tests have stand-ins for them, written from
' Microsoft's reference, and the manual lists them.
Option Explicit
Option Private Module

Private Const FOLDER_PICKER As Long = 4 ' msoFileDialogFolderPicker

' Or Esc could stop the work while a result is closed. Excel turns it back on afterwards.
Public Sub IgnoreEscape()
    Application.EnableCancelKey = xlDisabled
End Sub

Public Sub RunLater(ByVal procedure As String)
    Application.OnTime Now + TimeSerial(0, 0, 10), "'" & ThisWorkbook.Name & "'!" & procedure
End Sub

Public Function IsReadOnly(ByVal book As Workbook) As Boolean
    IsReadOnly = book.ReadOnly
End Function

Public Function FormatOf(ByVal book As Workbook) As Long
    FormatOf = book.FileFormat
End Function

Public Sub SaveCopy(ByVal book As Workbook, ByVal path As String)
    book.SaveCopyAs Filename:=path
End Sub

Public Sub CopySheets(ByVal book As Workbook)
    book.Worksheets.Copy
End Sub

Public Sub SaveAsXlsx(ByVal book As Workbook, ByVal path As String)
    book.SaveAs Filename:=path, FileFormat:=xlOpenXMLWorkbook
End Sub

' An array of paths, or False.
Public Function AskForFiles(ByVal caption As String) As Variant
    AskForFiles = Application.GetOpenFilename(Title:=caption, MultiSelect:=True)
End Function

' A path, or False.
Public Function AskForName(ByVal caption As String, ByVal suggested As String) As Variant
    AskForName = Application.GetSaveAsFilename(suggested, "Excel Workbook (*.xlsx),*.xlsx", , caption)
End Function

' A path, or "".
Public Function AskForFolder(ByVal caption As String) As String
    With Application.FileDialog(FOLDER_PICKER)
        .Title = caption
        If .Show = -1 Then AskForFolder = .SelectedItems(1)
    End With
End Function
